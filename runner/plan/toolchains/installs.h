/* The toolchain managers that you have, and showing what is used of them. */
#pragma once

#include "runner/plan/plan.h"

/* Notes in the plan which managers you have. Call it before the others. */
void installs_find(struct plan *);
/*
 * Shows the toolchain to which a resolved path belongs. False if it belongs
 * to none, or with `python' to none that a virtual environment could use.
 */
bool install_expose(struct plan *, const char *real, bool python);
/* Shows those that are used through a program on this PATH. */
void installs_expose_by_program(struct plan *, const char *path);
