/*
 * git gives up on a tracked file that it cannot read. So while sessions run,
 * such a file is marked skip-worktree, which is recorded first.
 */
#pragma once

#include "git/folder.h"

/* Marks these entries of the index. Returns NULL, or why it could not. */
const char *git_skip(
    const char *top, const struct git_folders *, const struct strings *names);
/* Takes our mark off one file, if it has it. */
void git_skip_lift(const char *top, const char *path);
/* Takes our marks off the checkouts in a tree that no other session uses. */
void git_skip_undo(const char *tree);
