/* What a session runs: your own Claude, or a shell. */
#pragma once

#include "policy/options.h"

/* Fills `argv', and gives Claude's resolved path, or NULL if a shell will do.
 */
char *program_choose(const struct options *, struct strings *argv);
