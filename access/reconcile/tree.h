/* Running a pass, in as many rounds as it takes. */
#pragma once

#include "access/reconcile/jobs.h"

/* Keeps other passes out of the tree that holds this path, until closed. */
int tree_lock(const struct judge *, const char *path);

/* Does the pass's job at a path, and so many levels below it. */
void reconcile_tree(struct pass *, const char *path, unsigned levels);
/* The same for several. Neighbours in the list share the way down. */
void reconcile_trees(struct pass *, const char *const *paths, unsigned levels);
