/* The parts of a repository that decide what git runs. */
#pragma once

#include <jansson.h>

#include "access/node.h"
#include "base/text.h"

enum git_part {
	GIT_NOTHING,
	GIT_FOLDER,  /* a folder named .git */
	GIT_POINTER, /* anything else of that name, or a worktree's "gitdir" */
	GIT_COMMON,  /* "commondir", which redirects the next two */
	GIT_CONFIG,
	GIT_HOOKS,
};

/* Those that lie in a repository. */
extern const char *const git_part_names[];

enum git_part git_part(const struct node *);
/* Whether the folder lies where git's record of a worktree does. */
bool git_is_record(const struct node *folder);

/* The names beside this one that become such parts when it appears. */
const char *const *git_parts_roused_by(const char *name);

/*
 * For a part that the session made. If it is a config that is not harmless,
 * `*cut' is what may stay of it, or NULL if it cannot be read.
 */
bool git_harmless(const struct node *, enum git_part, const char *project,
    const json_t *yours, char **cut);
/* The settings in a config of yours, which stay harmless when git rewrites it.
 */
NEVER_NULL json_t *git_config_known(const struct node *);

/* Adds the paths that a config of yours has git run or read as config. */
void git_config_leads(const struct node *, struct strings *paths);
/* The same for a checkout whose repository is elsewhere, and knows another. */
void git_checkout_leads(
    const char *top, const char *project, struct strings *paths);
