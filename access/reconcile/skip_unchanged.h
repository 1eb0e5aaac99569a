/*
 * Visiting a folder's children without opening each. Both fail as
 * walk_children().
 */
#pragma once

#include "access/reconcile/visit.h"

/* Files that have not changed since the last launch are only counted. */
int skip_unchanged(struct visit *folder);
/* The same, and the runner's plain files are handed back many at a time. */
int skip_and_hand_back(struct visit *folder);
