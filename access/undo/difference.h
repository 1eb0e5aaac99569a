/* How a path differs between the start of an event and its end. */
#pragma once

#include "access/undo/backup.h"

struct difference {
	struct history history;
	const char *path;
	/* What an undo goes back to, and what was left. Either may be NULL. */
	const struct version *old, *new;
	bool yours; /* as far as can be told, no session made the change */
};

/* False if the path is as it was. */
bool difference_of(
    const struct backup *, struct range, struct history, struct difference *);
/* Goes through the differences in order. `*at' starts as 0. */
bool difference_next(
    const struct backup *, struct range, size_t *at, struct difference *);

/* Whether both are git's index, with the same entries. git status does that. */
bool same_staging(
    const struct backup *, const struct version *, const struct version *);
