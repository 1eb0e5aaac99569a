/* Starting libexec/errand for a session, and counting what it did. */
#pragma once

#include "runner/plan/plan.h"

#define ERRANDS_AT_ONCE 16

struct errands {
	const struct plan *plan;
	bool allowed[ERRANDS];
	int listener; /* for poll(2): errands_admit(); -1 until init has sent it
		       */
	int reports[2];
	struct strings global, local; /* your git settings, as at the launch */
	pid_t running[ERRANDS_AT_ONCE];
	size_t counts[2 * ERRANDS]; /* by the bytes that were reported */
};

/* Call it after the launch's pass, which has judged the repository's config. */
void errands_open(struct errands *, const struct plan *);
void errands_admit(struct errands *);
/* For claude-safe-allow. `channel' leads to the session helper. */
bool errands_switch(struct errands *, enum errand, bool on, int channel);
/* Ends those that are left. Returns a few words on all of them, or NULL. */
char *errands_end(struct errands *);
