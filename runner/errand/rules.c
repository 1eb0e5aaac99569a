#include <string.h>
#include <strings.h>

#include "channel/errand.h"
#include "runner/errand/rules.h"

bool
is_no_commit(const char *id)
{
	return id[strspn(id, "0")] == '\0';
}

bool
request_parse(const struct strings *words, struct errand_request *request)
{
	static const struct {
		const char *name;
		size_t arguments;
		enum errand errand;
		bool only_asks;
	} known[] = {
		{ ASK_REMOTE, 3, ERRAND_FETCH, true },
		{ ASK_FETCH, 3, ERRAND_FETCH, false },
		{ ASK_PUSH, 3, ERRAND_PUSH, false },
		{ ASK_SIGN, 1, ERRAND_SIGN, false },
		{ ASK_PEEK, 0, ERRAND_PASTE, true },
		{ ASK_PASTE, 0, ERRAND_PASTE, false },
	};

	for (size_t i = 0; i < COUNT(known); i++) {
		if (words->count != known[i].arguments + 1 ||
		    !equal(words->items[0], known[i].name))
			continue;
		*request = (struct errand_request){ known[i].errand,
			known[i].only_asks, words->items + 1 };
		return true;
	}
	return false;
}

/* Each of these returns what follows the part that it names, or NULL. */

static const char *
past(const char *text, const char *prefix)
{
	return text != NULL ? after(text, prefix) : NULL;
}

static const char *
past_id(const char *text)
{
	const size_t length = text != NULL ? strspn(text, DIGITS "abcdef") : 0;

	return length == 40 || length == 64 ? text + length : NULL;
}

static const char *
past_line(const char *text)
{
	return past(text != NULL ? strchr(text, '\n') : NULL, "\n");
}

/* " SECONDS +ZONE", and the end of the line. */
static const char *
past_date(const char *text)
{
	const char *seconds = past(text, " ");
	const size_t length = seconds != NULL ? strspn(seconds, DIGITS) : 0;
	const char *zone = length > 0 ? past(seconds + length, " ") : NULL;

	return zone != NULL && (*zone == '+' || *zone == '-') &&
		strspn(zone + 1, DIGITS) == 4
	    ? past(zone + 5, "\n")
	    : NULL;
}

/* "NAME <ADDRESS>" of anyone. */
static const char *
past_person(const char *text)
{
	const char *address =
	    text != NULL ? past(text + strcspn(text, "<>\n"), "<") : NULL;

	return address != NULL ? past(address + strcspn(address, "<>\n"), ">")
			       : NULL;
}

/* The headers that git itself may put last. A merged tag has many lines. */
static const char *
past_extras(const char *text)
{
	if (past(text, "encoding ") != NULL)
		text = past_line(text);
	while (past(text, "mergetag ") != NULL)
		for (text = past_line(text); past(text, " ") != NULL;)
			text = past_line(text);
	return text;
}

const char *
commit_fault(const char *text, const char *committer)
{
	const char *at = past(past_id(past(text, "tree ")), "\n");

	while (past(at, "parent ") != NULL)
		at = past(past_id(past(at, "parent ")), "\n");
	at = past(past_date(past_person(past(at, "author "))), "committer ");
	if (past(past_extras(past_date(past_person(at))), "\n") == NULL)
		return "only a commit is signed";
	if (past_date(past(at, committer)) == NULL)
		return "only a commit with the user as its committer is signed";
	return NULL;
}

static bool
is_id(const char *text)
{
	const char *end = past_id(text);

	return end != NULL && *end == '\0';
}

/* Some servers keep their refs on a filesystem that ignores case. */
const char *
update_fault(char *line, const struct strings *guarded, struct update *update)
{
	update->old = strsep(&line, " ");
	update->new = strsep(&line, " ");
	update->ref = line != NULL ? line : "";
	if (!is_id(update->old) || !is_id(update->new))
		return "that is no update of a ref";
	if (is_no_commit(update->new))
		return "a session may not delete";
	if (after(update->ref, "refs/heads/") == NULL ||
	    strpbrk(update->ref, " :*") != NULL)
		return "a session may push only branches";
	for (size_t i = 0; i < guarded->count; i++)
		if (strcasecmp(update->ref, guarded->items[i]) == 0)
			return "a session may not push to the default branch";
	return NULL;
}
