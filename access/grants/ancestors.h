/*
 * The folders on the way to a grant. The runner may pass through them, which
 * would expose their other children by name, so those are denied.
 */
#pragma once

#include "access/reconcile/pass.h"

/* Sweeps them all, and those above `former', which may be NULL. */
void ancestors_reconcile(struct pass *, const char *former);
/* The same, for real, one process at a time. Dies if it cannot be done. */
bool ancestors_update(struct judge *, const char *former);
/* Closes those that led only there, before what they hide loses its denial. */
bool ancestors_close(struct judge *, const char *former);

/* The first folder above it that is closed to the runner, and not yours. */
char *ancestors_blocker(const char *path);
/* The highest folder above the path that we would close, or NULL. */
char *ancestors_top(const char *path);
/* Whether any folder at or above the path is one that we would close. */
bool ancestors_cover(const char *path);
