/*
 * The folders on the way to a grant. The runner may pass through them, which
 * would expose their other children by name, so those are denied.
 */
#pragma once

#include "access/sweep.h"

/* Sweeps them all, and those above `former', which may be NULL. */
void gates_sweep(struct sweep *, const char *former);
/* The same, for real, one process at a time. Dies if it cannot be done. */
void gates_update(struct judge *, const char *former);
/* Closes those that led only there, before what they hide loses its denial. */
bool gates_close(struct judge *, const char *former);

/* The first folder above it that is closed to the runner, and not yours. */
char *gates_blocker(const char *path);
/* Whether any folder at or above the path is one that we would close. */
bool gates_cover(const char *path);
