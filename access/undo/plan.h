/* What an undo is going to do, as data. Making it changes nothing. */
#pragma once

#include "access/undo/backup.h"
#include "base/table.h"

#define AUTO_UNDO __attribute__((cleanup(undo_free)))

enum action {
	RESTORE,
	REMOVE,
	/* The rest leave the path as it is, each for its reason. */
	KEEP_CHANGED_SINCE,
	KEEP_YOURS,
	KEEP_IN_USE,
	KEEP_UNSAVED, /* what is there has no copy */
	KEEP_NO_COPY, /* what was there has none */
	KEEP_NO_FOLDER,
	KEEP_NOT_EMPTY,
	ACTIONS
};

struct repair {
	const char *path;
	const struct version *now, *wanted; /* either may be NULL */
	enum action action;
};

/* It points into the backup's list, whose latest save is the present. */
struct undo {
	const struct backup *backup;
	const struct event *event;
	const struct strings *paths; /* names of versions; if none, all */
	struct repair *repairs;	     /* a folder just before what is in it */
	size_t count;

	struct table planned; /* each path's place in those, plus one */
	struct table in_use;  /* see checkouts_in_use() */
	struct table shared;  /* repositories that hold work of another's */
};

NEVER_NULL struct undo *undo_plan(
    const struct backup *, const struct event *, const struct strings *paths);
/* NULL if the plan has nothing for that path. */
struct repair *undo_repair_at(const struct undo *, const char *path);
/* The version that a path will have afterwards. `undo' is the plan. */
const struct version *undo_outcome(struct history, const void *undo);
/* Whether a version's path is at or below one of these, or there are none. */
bool is_chosen(const struct strings *paths, const char *path);
void undo_free(struct undo **);
