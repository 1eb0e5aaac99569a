/*
 * Job control. Whoever started the session helper waits for one process, and
 * learns of Ctrl-Z by seeing it stop. So the helper splits: that process does
 * nothing else, and its child, which never stops, does the work.
 */
#pragma once

#include <stdbool.h>

struct job {
	int socket;	 /* takes MSG_STOPPED; brings what init must hear */
	bool foreground; /* whether the program is to take the terminal */
};

/*
 * Returns in the child. The parent closes the launcher's socket, and ends as
 * the child does. `own_terminal' says that sudo has made one for the session.
 */
void job_split(struct job *, int *launcher, bool own_terminal);
