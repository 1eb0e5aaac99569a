/* Ending an event, and saying in a few words what it changed. */
#pragma once

#include "access/undo/backup.h"

/*
 * Such as "2 files added, 1 deleted (a, b, c), 1 commit made". Your own changes
 * are left out. NULL if there is nothing to undo.
 */
char *changes_summary(
    const struct backup *, const struct event *, struct range);

/*
 * Ends the event at the latest save, which has been committed. One that changed
 * nothing is dropped. False, having said why, if it fails.
 */
bool event_end(struct backup *, struct event *);
