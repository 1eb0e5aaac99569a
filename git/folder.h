/* Where a checkout's repository is, found without running git. */
#pragma once

#include "base/text.h"
#include "channel/pin.h"

#define AUTO_GIT_FOLDERS __attribute__((cleanup(git_folders_free)))

/* Resolved paths. They differ only for a linked worktree. */
struct git_folders {
	char *own;    /* HEAD and the index */
	char *common; /* objects, refs, config and hooks */
};

/*
 * False if `top' has no .git. A session may have written that .git, so check
 * the result with git_points_back(), which asks whether the repository names
 * this checkout too.
 */
bool git_folders_find(const char *top, struct git_folders *);
bool git_points_back(const struct git_folders *, const char *top);
void git_folders_free(struct git_folders *);

/* The checkout that a folder in "worktrees" belongs to, or NULL. */
char *git_worktree_of(const char *own);

/* The top of the checkout of yours that a folder is in; else the folder. */
NEVER_NULL char *git_top_level(const char *folder);

/* A small file, reached through no link, or NULL. */
char *git_read(const char *folder, const char *name);
/* The last value of a key in such a file, or NULL. */
char *git_setting(const char *folder, const char *name, const char *key);
