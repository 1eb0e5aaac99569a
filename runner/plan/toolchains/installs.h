/* The toolchain managers that you have, and exposing what you use of them. */
#pragma once

#include "runner/plan/plan.h"

/* Notes in the plan which managers you have. Call it before the others. */
void installs_find(struct plan *);
/*
 * Exposes the toolchain to which a resolved path belongs. False if it belongs
 * to none, or with `python' to none that a virtual environment could use.
 */
bool install_expose(struct plan *, const char *real, bool python);
/* Exposes the managers whose program is on this PATH. */
void installs_expose_by_program(struct plan *, const char *path);
