/* Keeping a session's trees as the judge wants them, from launch to exit. */
#pragma once

#include "access/watch.h"
#include "runner/git_upkeep.h"
#include "runner/plan.h"

struct upkeep {
	const struct plan *plan;
	struct judge judge;
	struct guards guards;
	struct watch watch;
	struct git_upkeep git;
	struct timespec started;
	bool touched;		/* the exit has something to look at */
	int64_t polled_ms;	/* when held files were last looked at */
	size_t runners, others; /* the files of the last round, by owner */
	size_t watched;		/* how many folders the launch has seen */
	struct changes news;	/* read from the watch, and not yet seen to */
	struct table closed;	/* folders that could not be looked into */
	struct table covered;	/* the paths that have a stand-in */
	struct strings later;	/* paths to look at again shortly */
	struct strings pins[PINS]; /* not yet sent */
};

/* False, having said why, if it fails. upkeep_end() is due either way. */
bool upkeep_begin(struct upkeep *, const struct plan *);
/* Deals with what the watch has seen. */
void upkeep_attend(struct upkeep *);
/* Whether the last round saw the session's files alone. It tells once. */
bool upkeep_may_rest(struct upkeep *);
/* For poll(2): when upkeep_attend() is due without news. */
int upkeep_sleep(struct upkeep *);
void upkeep_send_pins(struct upkeep *, int channel);

/* Settles one path. True if the session may change this very file there. */
bool upkeep_allows(
    struct upkeep *, const char *path, const struct stat *, bool patient);

/*
 * Leaves the list of sessions, hands back if it was the last, and reports.
 * False if it fails.
 */
bool upkeep_end(struct upkeep *, int *session);
void upkeep_close(struct upkeep *);
