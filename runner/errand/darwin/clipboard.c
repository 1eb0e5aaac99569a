#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runner/errand/clipboard.h"
#include "runner/errand/errand.h"

/* osascript prints the image as "data PNGf" and hexadecimal digits, in
 * chevrons. */
char *
clipboard_read(size_t *length)
{
	static const char mark[] = "data PNGf";
	char *data;

	*length = 0;
	if (run_yours(WORDS("/usr/bin/osascript", "-e",
			  "the clipboard as \302\253class PNGf\302\273"),
		&(struct run_options){ .no_input = true }, &data, NULL) != 0)
		return data;

	const char *at = strstr(data, mark);

	for (at = at != NULL ? at + strlen(mark) : "";
	     isxdigit((unsigned char)at[0]) && isxdigit((unsigned char)at[1]);
	     at += 2)
		data[(*length)++] = (char)strtol(
		    (const char[]){ at[0], at[1], '\0' }, NULL, 16);
	return data;
}
