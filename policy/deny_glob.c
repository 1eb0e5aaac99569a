#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "policy/deny_glob.h"

#define STARS_MAX 8

const char *
glob_class_end(const char *p)
{
	p += p[1] == '!' || p[1] == '^' ? 2 : 1;
	for (const char *first = p; *p != '\0'; p++) {
		const char *named = after(p, "[:") ? strstr(p + 2, ":]") : NULL;

		if (*p == ']' && p != first)
			return p;
		if (named != NULL)
			p = named + 1;
		else if (*p == '\\' && p[1] != '\0')
			p++;
	}
	return NULL;
}

const char *
glob_check(const char *part)
{
	unsigned stars = 0;

	if (equal(part, ".."))
		return "\"..\" cannot be matched; write the path from ~/ or //";
	if (strlen(part) > NAME_MAX)
		return "a name is longer than 255 bytes";
	for (const char *p = part; *p != '\0'; p++) {
		const unsigned char next = (unsigned char)p[1];

		if (*p == '\\' &&
		    (next == '\0' || isalnum(next) || next == '.'))
			return "a backslash escapes nothing here; separate folders with /";
		if (*p == '$' && (isalpha(next) || next == '{' || next == '('))
			return "only a leading $HOME/ is expanded; write the path out, or \\$ for a dollar sign";
		if (*p == '{' && strchr(p, ',') != NULL &&
		    strchr(p, '}') != NULL)
			return "braces are not expanded; write one rule for each, or \\{ for a brace";
		if (*p == '\t')
			return "a tab in a pattern; write one rule to a line";
		if (*p == '*' && ++stars > STARS_MAX)
			return "more than 8 stars in one name";
		if (*p == '\\')
			p++;
		else if (*p == '[' && (p = glob_class_end(p)) == NULL)
			return "a [ is not closed; write \\[ for a bracket";
	}
	return NULL;
}

char *
glob_quote(const char *path)
{
	char *const pattern = xcalloc(strlen(path) + 1, 2);

	for (char *out = pattern; *path != '\0'; *out++ = *path++)
		if (strchr(GLOB_SPECIAL, *path) != NULL)
			*out++ = '\\';
	return pattern;
}

char *
glob_fixed(const char *pattern, const char **rest)
{
	char *const path = xstrdup(pattern);
	size_t length = 0, whole = 0;

	*rest = pattern;
	for (const char *p = pattern; *p == '\0' || !strchr("*?[", *p); p++) {
		if (*p == '/' || *p == '\0') {
			whole = length;
			*rest = *p == '/' ? p + 1 : p;
		}
		if (*p == '\0')
			break;
		if (*p == '\\' && p[1] != '\0')
			p++;
		path[length++] = *p;
	}
	path[whole] = '\0';
	return path;
}

struct clue
glob_clue(const char *pattern)
{
	struct clue best = { pattern, 0 };

	for (const char *p = pattern; *p != '\0';) {
		const size_t length = strcspn(p, GLOB_SPECIAL "/");

		if (length > best.length)
			best = (struct clue){ p, length };
		p += length;
		if (*p == '[' || *p == '\\')
			break;
		p += *p != '\0';
	}
	return best;
}

bool
glob_has_clue(const char *path, struct clue clue)
{
	for (; clue.length > 0 && *path != '\0'; path++)
		if ((*path | 0x20) == (*clue.text | 0x20) &&
		    strncasecmp(path, clue.text, clue.length) == 0)
			return true;
	return clue.length == 0;
}

static bool
copy_name(char out[NAME_MAX + 1], const char *name)
{
	const size_t length = strcspn(name, "/");

	if (length > NAME_MAX)
		return false;
	memcpy(out, name, length);
	out[length] = '\0';
	return true;
}

static bool
wild_name(const char *part, const char *name)
{
	char pattern[NAME_MAX + 1], text[NAME_MAX + 1];

	/* Some filesystems allow longer names. They count as a match. */
	return !copy_name(pattern, part) || !copy_name(text, name) ||
	    fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static bool
at_end(const char *name)
{
	return *name == '/' || *name == '\0';
}

bool
glob_name(const char *part, const char *name)
{
	for (; !at_end(part); part++, name++) {
		if (*part == '*' && at_end(part + 1))
			return true;
		if (*part == '*' || *part == '?' || *part == '[' ||
		    *part == '\\')
			return wild_name(part, name);
		if (tolower((unsigned char)*part) !=
		    tolower((unsigned char)*name))
			return false;
	}
	return at_end(name);
}

static const char *
next_name(const char *path)
{
	const char *slash = strchr(path, '/');

	return slash != NULL ? slash + 1 : "";
}

/* Only the latest "**" is retried, so the time is never exponential. */
bool
glob_path(const char *pattern, const char *path, bool any_depth)
{
	const char *retry = any_depth ? pattern : NULL, *from = path;

	while (*path != '\0') {
		if (equal(pattern, "**"))
			return true;
		if (after(pattern, "**/") != NULL) {
			retry = pattern = next_name(pattern);
			from = path;
		} else if (*pattern != '\0' && glob_name(pattern, path)) {
			pattern = next_name(pattern);
			path = next_name(path);
		} else if (retry != NULL) {
			pattern = retry;
			path = from = next_name(from);
		} else
			return false;
	}
	return *pattern == '\0';
}

static size_t
fixed_tail(const char *part)
{
	const size_t length = strlen(part);
	size_t tail = 0;

	while (tail < length && !strchr(GLOB_SPECIAL, part[length - tail - 1]))
		tail++;
	return tail;
}

static size_t
least(size_t a, size_t b)
{
	return a < b ? a : b;
}

bool
glob_may_overlap(const char *a, const char *b)
{
	a = path_name(a);
	b = path_name(b);

	const size_t head_a = strcspn(a, GLOB_SPECIAL);
	const size_t head_b = strcspn(b, GLOB_SPECIAL);
	const size_t tail = least(fixed_tail(a), fixed_tail(b));

	if (a[head_a] == '\0')
		return glob_name(b, a);
	if (b[head_b] == '\0')
		return glob_name(a, b);
	return strncasecmp(a, b, least(head_a, head_b)) == 0 &&
	    strcasecmp(a + strlen(a) - tail, b + strlen(b) - tail) == 0;
}
