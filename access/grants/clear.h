/* Taking our entries out of a tree that is no longer granted. */
#pragma once

#include "access/judge/judge.h"

enum clearing {
	CLEAR_TREE,
	CLEAR_WITH_SUDO, /* if files stay the runner's, root hands them back */
	CLEAR_STRAYS, /* look for entries outside the grants below the path */
};

/* These return false, having said why, if they could not finish. */
bool clear_tree(struct judge *, const char *path, enum clearing);
/* The same, and then clears stray entries below `around', unless it is NULL. */
bool clear_grant(
    struct judge *, const char *path, const char *around, enum clearing);
/* Clears a session grant that is marked as over. Hold the tree's lock. */
bool clear_session_grant(struct judge *, const struct grant *, bool with_sudo);

/* Where a grant, or files from it, may have been moved to. NULL if nowhere. */
char *surroundings(const struct grant *);
/* The same, but NULL if the grant is still in its place. */
char *surroundings_if_moved(const struct grant *);
