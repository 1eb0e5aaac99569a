/*
 * A grant's ancestors are the folders above it. The runner may pass through
 * them, which would let it open their other children by name, so each of those
 * gets a sibling deny.
 */
#pragma once

#include "access/reconcile/pass.h"

/* Reconciles those of every grant, and those of `former', which may be NULL. */
void ancestors_reconcile(struct pass *, const char *former);
/* The same under a lock, with a pass of its own. False, having said why. */
bool ancestors_update(struct judge *, const char *former);
/*
 * Closes the ancestors that led only to `former'. Call it before a revoke
 * removes the denies on the files below them.
 */
bool ancestors_close(struct judge *, const char *former);

/*
 * The first folder above the path that is closed to the runner, and not yours.
 */
char *ancestors_blocker(const char *path);
/* The highest folder above the path that we would close, or NULL. */
char *ancestors_top(const char *path);
/* Whether any folder at or above the path is one that we would close. */
bool ancestors_cover(const char *path);
