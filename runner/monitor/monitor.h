/* Keeping a session's trees as the judge wants them, from launch to exit. */
#pragma once

#include "access/ownership/denied_copy.h"
#include "access/watch/watch.h"
#include "git/session/monitor.h"
#include "runner/monitor/saving.h"

struct monitor {
	const struct plan *plan;
	struct judge judge;
	struct guards guards;
	struct denied_copies copies;
	struct watch watch;
	struct git_monitor git;
	struct saver saver;
	bool saved;   /* until then, git's files are left as you had them */
	bool touched; /* the exit has something to look at */
	int64_t polled_ms;	/* when held files were last looked at */
	size_t runners, others; /* the files of the last round, by owner */
	size_t watched;		/* how many folders the launch has seen */
	struct changes news;	/* read from the watch, and not yet seen to */
	struct table closed;	/* folders that could not be looked into */
	struct table covered;	/* the paths that have a stand-in */
	struct strings later;	/* paths to look at again shortly */
	struct strings pins[PINS]; /* not yet sent */
};

/* Deals with what the watch has seen. */
void monitor_attend(struct monitor *);
/*
 * Whether the last round saw only the session's files. This resets the counts.
 */
bool monitor_may_rest(struct monitor *);
/* For poll(2): when monitor_attend() is due without news. */
int monitor_sleep(struct monitor *);
void monitor_send_pins(struct monitor *, int channel);
/* Adds their words to a message of another kind instead. */
void monitor_take_pins(struct monitor *, struct strings *words);

/* Reconciles one path. True if the session may change this very file there. */
bool monitor_allows(
    struct monitor *, const char *path, const struct stat *, bool patient);

void monitor_close(struct monitor *);

/* For whole.c. */

/*
 * Returns that job; or, with no account, the one job that replaces all others.
 */
NEVER_NULL const struct job *monitor_job(
    const struct monitor *, const struct job *);
/* tree_lock(), with the judge brought up to date. */
int monitor_lock(struct monitor *, const char *tree);
/* Has a pass watch its folders, and tell the git monitor what it sees. */
void monitor_follow(struct monitor *, struct pass *);
/* Takes over what a finished pass has left to do. */
void monitor_keep(struct monitor *, const struct pass *);
bool monitor_has_news(const struct monitor *);
