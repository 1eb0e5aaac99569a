/* Making a save: comparing a project with its list, and copying what differs.
 */
#pragma once

#include "access/judge/judge.h"
#include "access/ownership/draft.h"
#include "access/undo/backup.h"

/* Undo writes a file under a name that starts so. A save removes any that is
 * left. */
#define UNDO_DRAFT DRAFT_PREFIX "undo."

/* What can tell your files from those of the sessions that have been running.
 */
struct witness {
	struct timespec since, until;
	const struct table *made; /* the paths seen to be the runner's */
};

struct save {
	const struct judge *judge;
	const char *repository; /* if it lies outside the project, or NULL */
	uint64_t file_max, total_max;
	bool alone;		       /* no session is running here */
	const struct witness *witness; /* or NULL */
};

/*
 * Brings the loaded list up to date, for backup_commit(). False, having said
 * why and abandoned the save, if it fails.
 */
bool save_project(struct backup *, const struct save *);
