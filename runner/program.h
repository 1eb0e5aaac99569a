/* What a session runs: your own Claude, or a shell. */
#pragma once

#include "policy/options.h"

/* Fills `argv'. Gives Claude's resolved path; for a shell, perhaps NULL. */
char *program_choose(const struct options *, struct strings *argv);
