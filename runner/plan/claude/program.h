/* What a session runs: your own Claude, or a shell. */
#pragma once

#include "runner/plan/plan.h"

/* Fills `argv'. Gives Claude's resolved path; for a shell, perhaps NULL. */
char *program_choose(const struct options *, struct strings *argv);

void plan_program(struct plan *);
