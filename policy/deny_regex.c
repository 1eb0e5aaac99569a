#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "policy/deny_glob.h"
#include "policy/deny_regex.h"

/* Seatbelt has been seen to misread a negated class within a group. */
#define FOLDERS "(.*/)?"
/* Dialects differ on - [ \ ] ^ in brackets, so these go in as ranges. */
#define AWKWARD ",-.Z[\\]^_"
#define AWKWARD_RANGES ",-.Z-_"

static void
add_literal(struct strings *out, char c)
{
	if (strchr("[]^\\", c) != NULL)
		strings_addf(out, "\\%c", c);
	else
		strings_addf(out, strchr(".+*?(){}|$", c) ? "[%c]" : "%c", c);
}

char *
regex_quote(const char *text)
{
	AUTO_STRINGS struct strings out = { 0 };

	for (; *text != '\0'; text++)
		add_literal(&out, *text);
	return strings_join(&out, "");
}

/* glob_name() is asked about each byte, so that the two cannot disagree. */
static void
add_class(struct strings *out, const char *start, const char *end)
{
	AUTO_FREE char *class = xstrndup(start, (size_t)(end - start) + 1);
	const bool negated = start[1] == '!' || start[1] == '^';
	AUTO_STRINGS struct strings choices = { 0 };
	char listed[UCHAR_MAX + 1] = "";
	size_t count = 0;

	for (int c = ' '; c <= UCHAR_MAX; c++) {
		const char name[] = { (char)c, '\0' };

		if (c == '/' || iscntrl(c))
			continue;
		if (strchr(AWKWARD, c) == NULL) {
			if (glob_name(class, name) != negated)
				listed[count++] = (char)c;
		} else if (glob_name(class, name))
			add_literal(&choices, (char)c);
	}
	if (negated)
		strings_addf(&choices, "[^/" AWKWARD_RANGES "%s]", listed);
	else if (count > 0)
		strings_addf(&choices, "[%s]", listed);

	AUTO_FREE char *text = strings_join(&choices, "|");

	/* An empty class becomes "//", which no path holds. */
	strings_addf(out, choices.count > 1 ? "(%s)" : "%s",
	    *text != '\0' ? text : "//");
}

static void
add_name(struct strings *out, const char *p)
{
	for (const char *end; *p != '\0'; p++) {
		if (*p == '*' || *p == '?') {
			strings_add(out, *p == '*' ? "[^/]*" : "[^/]");
		} else if (*p == '[' && (end = glob_class_end(p)) != NULL) {
			add_class(out, p, end);
			p = end;
		} else if (isalpha((unsigned char)*p)) {
			strings_addf(out, "[%c%c]", tolower(*p), toupper(*p));
		} else {
			p += *p == '\\' && p[1] != '\0';
			add_literal(out, *p);
		}
	}
}

char *
glob_regex(const char *pattern, bool any_depth)
{
	AUTO_STRINGS struct strings names = { 0 }, out = { 0 };

	strings_split(&names, pattern, "/");
	if (any_depth && after(pattern, "**/") == NULL)
		strings_add(&out, FOLDERS);
	for (size_t i = 0; i < names.count; i++) {
		const bool last = i + 1 == names.count;

		if (equal(names.items[i], "**")) {
			strings_add(&out, last ? ".+" : FOLDERS);
			continue;
		}
		add_name(&out, names.items[i]);
		strings_add(&out, last ? "" : "/");
	}
	return strings_join(&out, "");
}
