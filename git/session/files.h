/* Denied and guarded files, as git meets them in a session. */
#pragma once

#include "base/table.h"
#include "runner/plan/plan.h"

/* Why git in a session cannot read or replace a file. */
enum git_hindrance {
	HINDER_GUARDED = 1, /* pinned, since there is no account */
	HINDER_MADE, /* denied, but the session's own, so only to be ignored */
	HINDER_CLOSED, /* held in a way that keeps the session out too */
	HINDER_DENIED,
};

/* Starts as { 0 }. */
struct git_files {
	struct table hindered; /* by path */
	struct strings fresh;  /* those of them that are yet to be dealt with */
	bool any_folder;
	struct strings tops;	 /* the checkouts that hold any */
	struct table objects;	 /* what the index first had for each */
	struct strings patterns; /* pairs: a path, and how git spells it */
	struct strings opened;	 /* those that have been granted since */
	bool unsent;	     /* the session's git has yet to hear of a change */
	struct table marked; /* each only once: you may take a mark off */
	struct table left_behind; /* git has had another version of them */
	bool reindexed;		  /* an index has been written */
	struct timespec started;  /* zero until the session runs */
};

void git_files_add(
    struct git_files *, const char *path, enum git_hindrance, bool folder);
/* Undoes git_files_add(), if the path was added as denied. */
void git_files_open(struct git_files *, const char *path);
/* Sets skip-worktree on the tracked files that git would fail on. */
void git_files_update(struct git_files *, const struct plan *);
void git_files_send(struct git_files *, const struct plan *, int channel);
/* Names the files that git wanted to change in the session, but could not. */
void git_files_report(struct git_files *, const struct plan *);
