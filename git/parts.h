/* The parts of a repository that decide what git runs. */
#pragma once

#include "access/walk/node.h"

enum git_part {
	GIT_NOTHING,
	GIT_FOLDER,  /* a folder named .git */
	GIT_POINTER, /* anything else of that name, or a worktree's "gitdir" */
	GIT_COMMON,  /* "commondir", which redirects the next two */
	GIT_CONFIG,
	GIT_HOOKS,
};

/* The names of the parts that lie inside a repository. */
extern const char *const git_part_names[];

enum git_part git_part(const struct node *);
/* Whether the folder lies where git's record of a worktree does. */
bool git_is_record(const struct node *folder);

/* Whether a new file of this name can make git take its folder for one. */
bool git_may_make_repository(const char *name);

/*
 * Whether it is the project's own .git, or a config or the hooks in that, a
 * submodule's included. The project may be a repository with no checkout.
 */
bool git_is_own(const struct node *, const char *project);

/* git never runs these hooks, and a new repository has a dozen. */
bool git_is_sample(const struct node *);
/*
 * Whether the node is a part of a repository in which `text' makes git run
 * nothing that `yours' did not. Either text may be NULL.
 */
bool git_harmless(const struct node *, const char *text, const char *yours,
    const char *project);
