/* Our marked block in the text of an editor's ignore file. */
#pragma once

#include <stdbool.h>

#include "policy/deny.h"

/*
 * The text with the block added or renewed; no other line changes. NULL if
 * the markers do not pair up, with the line of the odd one in `*line'.
 */
char *ignore_block_update(
    const char *text, const struct policy *, bool exceptions, unsigned *line);
