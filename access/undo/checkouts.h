/* The files of git's that an undo has to leave, since they go with your work.
 */
#pragma once

#include "access/undo/backup.h"
#include "base/table.h"

/*
 * A checkout's HEAD, branch, index and logs only make sense together. This adds
 * all of them if you moved one during the event or since, or if they are those
 * of another checkout, whose own session ran meanwhile.
 */
void checkouts_in_use(
    const struct backup *, const struct event *, struct table *);
/* Another project whose session ran in these folders meanwhile, or NULL. */
char *neighbour_of(const struct backup *, const struct event *);
