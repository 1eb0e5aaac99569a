/*
 * Loans: access for one session. They are recorded apart from the grants, so
 * they make no project and outlive nothing but a crash.
 */
#pragma once

#include "access/record/record.h"

/* Records these for this process's session. Its sweep carries them out. */
bool session_grants_begin(const struct session_grants *);

/*
 * Takes back those whose session is over, however it ended. False, having said
 * why, if one has to wait for the next call.
 */
bool session_grants_end(bool with_sudo);

/* Adds those that are over, but not yet taken back: a held file does that. */
void session_grants_waiting(struct strings *paths);
