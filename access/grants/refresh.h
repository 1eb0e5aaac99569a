/* Bringing grants up to date where no session runs. */
#pragma once

#include <stdbool.h>

/* These return false, having said why, if they could not finish. */

/*
 * Applies the deny list, hands back and closes the tree. It does nothing if a
 * session runs there.
 */
bool refresh_tree(const char *path);
/* The same for a project that may have no grant, as with --no-account. */
bool refresh_project(const char *path);
/*
 * The same for every grant, the folders above, and files that have left them.
 */
bool refresh_all(void);
