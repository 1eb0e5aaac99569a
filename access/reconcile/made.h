/*
 * What a pass does with a denied file that a session has made. An owner can
 * undo any ACL, so no secret of yours may get into that file. There are two
 * ways to see to it.
 *
 * If you are likely to fill it in, you get a copy, and the original becomes the
 * session's stand-in. But nothing can remove a file that has a mount on it, and
 * worktrees, builds and tests have to remove theirs. So any other file stays
 * the session's, and is read-only for you whenever a session runs.
 */
#pragma once

#include "access/reconcile/visit.h"

/* Whether to leave a file with the runner. If not, call made_keep(). */
bool made_stays(struct visit *);
/* Before it is taken: true if its content has become its stand-in. */
bool made_keep(struct visit *);
/* What to record for a denied file: see struct denial. */
char *made_version(const struct visit *);
/* A step: gives a file with that record to the session that is starting. */
void return_made(struct visit *);
