/* Paths from the command line. */
#pragma once

#include "base/text.h"

/* Absolute, with links resolved. Dies if it must exist and does not. */
NEVER_NULL char *path_argument(const char *, bool must_exist);
/* The same for all that follows the options; at least one. */
void path_arguments(char **argv, bool must_exist, struct strings *paths);
