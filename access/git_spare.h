/*
 * Spare checkouts: worktrees and downloaded clones inside the project, which a
 * session may remove. Their guarded files are not pinned. That gives it no new
 * way to plant one, as it could always rename the folder and fill another.
 */
#pragma once

#include "access/guard.h"

/* Whether it lies in one, or in git's record of one. */
bool git_is_spare(const struct suspect *);

/*
 * If it lies in one: the path of the same file in your own checkout, and in
 * `*name' its path from the top. A session can have a say in which that is.
 */
char *git_spare_original(const struct suspect *, const char **name);
