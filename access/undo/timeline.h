/*
 * What can be undone in a project: a state file for each session, or each set
 * of sessions that overlapped, and for each undo.
 */
#pragma once

#include <time.h>

#include "base/text.h"

/* The saves between which something happened. */
struct range {
	uint32_t before, after;
};

struct event {
	uint32_t number;
	struct range range; /* `after' is 0 until it has ended */
	struct timespec began, ended;
	uint32_t launches;    /* 0 for an undo */
	uint32_t undoes;      /* the number that an undo took back */
	struct strings paths; /* that an undo was limited to */
	char *repository;     /* if it lies outside the project, or NULL */
	uint64_t file_max;
	char *summary; /* see changes_summary(); NULL until it has ended */
	bool you_sign; /* for the summary; it is not stored */
	bool broken;   /* its end was not seen, so `after' is a later save */
};

struct timeline {
	struct event *items; /* oldest first */
	size_t count;
};

/* `backup' is the descriptor of a project's backup. Failure is -1, with errno.
 */
int timeline_load(struct timeline *, int backup, const char *backup_path);
void timeline_free(struct timeline *);

/* Returns a blank event with the next number, which is not yet written. */
NEVER_NULL struct event *timeline_add(struct timeline *);
void timeline_drop(struct timeline *, int backup, struct event *);
/* These two may give NULL. */
struct event *timeline_find(const struct timeline *, uint32_t number);
struct event *timeline_unfinished(const struct timeline *);

int event_write(int backup, const struct event *);
/* The event counts as running until the result is closed. */
int event_attend(int backup, const struct event *);
bool event_is_running(int backup, const struct event *);
