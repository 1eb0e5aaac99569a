#include <ctype.h>
#include <string.h>

#include "base/say.h"
#include "runner/plan/seatbelt/filter.h"

/* A longer string makes the whole profile invalid. */
#define STRING_MAX 1023

char *
seatbelt_filter(const char *kind, const char *value)
{
	AUTO_FREE char *text = xcalloc(strlen(value) + 1, 2);
	size_t length = 0;

	for (const char *c = value; *c != '\0'; text[length++] = *c++) {
		if (iscntrl((unsigned char)*c))
			die("%s: a sandbox profile cannot hold a control character; rename it",
			    value);
		if (*c == '"' || *c == '\\')
			text[length++] = '\\';
	}
	if (length > STRING_MAX)
		die("%s: a sandbox profile cannot hold more than %d bytes; shorten the path or the rule",
		    value, STRING_MAX);
	return format("(%s \"%s\")", kind, text);
}
