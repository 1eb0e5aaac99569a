/* Each platform's way to the clipboard. */
#pragma once

#include <stddef.h>

/* What the clipboard gives when it is asked for a PNG image, which may be
 * anything. */
char *clipboard_read(size_t *length);
