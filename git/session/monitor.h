/* Keeping git working in a session, based on what the passes find. */
#pragma once

#include "access/reconcile/pass.h"
#include "git/config_copy.h"
#include "git/session/files.h"

struct git_monitor {
	const struct plan *plan;
	struct git_files files;
	struct git_copy *copies;
	size_t copy_count;
	struct strings worktrees; /* their folders in a repository */
	struct strings protected; /* those that have been seen to */
};

/* Adds the repository of a worktree or submodule, if it lies elsewhere. */
void plan_git_repository(struct plan *);

/* Call it before the first pass. */
void git_monitor_begin(struct git_monitor *, const struct plan *);
/* Call it after the passes of the launch. */
void git_monitor_start(struct git_monitor *, struct timespec now);
void git_monitor_observe(struct git_monitor *, const struct result *);
/*
 * Call it after each pass. It adds the paths that a view has to pin read-only.
 */
void git_monitor_update(struct git_monitor *, struct strings *pins);
/* Call it once the session has left the list of running sessions. */
void git_monitor_end(struct git_monitor *);
