/*
 * A session grant gives access for one session. It is recorded apart from the
 * grants, so it makes no project, and it outlives its session only in a crash.
 */
#pragma once

#include "access/record/record.h"

/*
 * Records these for this process's session, whose first pass applies them.
 * Devices and sockets are opened at once.
 */
bool session_grants_begin(const struct session_grants *);

/*
 * Takes back those whose session is over, however it ended. False, having said
 * why, if one has to wait for the next call.
 */
bool session_grants_end(bool with_sudo);

/* Adds those that are over, but whose held files still wait for a review. */
void session_grants_waiting(struct strings *paths);
