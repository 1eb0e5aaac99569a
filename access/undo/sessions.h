/* The saves at a session's launch and at its exit. */
#pragma once

#include "access/undo/save.h"

/* The launcher fills in the first four. */
struct saved_session {
	const char *project;
	struct save save;
	uint64_t events_max;
	bool you_sign; /* so commits without a signature are counted */

	bool unwitnessed; /* the monitor died, and what it saw is lost */
	uint32_t number, before;
	int lock; /* see event_attend(); -1 if nothing was saved */
};

/*
 * Saves, and names what is not covered. `made' is as in struct witness. False,
 * having said why, if it fails.
 */
bool session_save_before(struct saved_session *, const struct table *made);
/*
 * The backup is open, and `ended' is when the session's last process went. Pass
 * NULL for `made' if nothing in the project has stirred since the launch.
 * Returns what the session changed, or NULL. A failure is only reported.
 */
char *session_save_after(struct saved_session *, struct backup *,
    const struct table *made, struct timespec ended);
