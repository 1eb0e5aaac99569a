/* What a session can send to libexec/errand, and to the hook of a push. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "runner/errand/rules.h"

#define YOU "A <a@example.test>"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

/* Whatever is signed has you as its only committer, and no signature yet. */
static void
check_commit(const char *text)
{
	if (commit_fault(text, YOU) != NULL)
		return;

	const char *end = strstr(text, "\n\n");

	if (end == NULL || after(text, "tree ") == NULL)
		abort();

	AUTO_FREE char *head = xstrndup(text, (size_t)(end - text));
	const char *committer = strstr(head, "\ncommitter ");

	if (committer == NULL ||
	    after(committer, "\ncommitter " YOU " ") == NULL ||
	    strstr(committer + 1, "\ncommitter ") != NULL ||
	    strstr(head, "\ngpgsig") != NULL)
		abort();
}

static void
check_update(const char *text)
{
	AUTO_FREE char *line = xstrdup(text);
	AUTO_STRINGS struct strings guarded = { 0 };
	struct update update;

	strings_add(&guarded, "refs/heads/main");
	if (update_fault(line, &guarded, &update) == NULL &&
	    (after(update.ref, "refs/heads/") == NULL ||
		equal(update.ref, "refs/heads/main") ||
		strchr(update.ref, ':') != NULL ||
		strpbrk(update.new, "123456789abcdef") == NULL))
		abort();
}

/* The words are parted by NULs. message_fuzz.c covers their framing. */
int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_STRINGS struct strings words = { 0 };
	struct errand_request request;

	for (size_t at = 0; at < size;
	     at += strlen(words.items[words.count - 1]) + 1)
		strings_take(
		    &words, xstrndup((const char *)data + at, size - at));
	if (request_parse(&words, &request) && request.errand >= ERRANDS)
		abort();
	for (size_t i = 0; i < words.count; i++) {
		check_commit(words.items[i]);
		check_update(words.items[i]);
		free(without_logins(words.items[i]));
	}
	return 0;
}
