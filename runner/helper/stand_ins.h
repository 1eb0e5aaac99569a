/* The session helper's side of channel/stand_in.h. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>

/* The stand-ins that one session has been shown. */
struct stand_ins {
	const char *store;
	struct shown *items;
	size_t count;
};

/* Their folder, for the calls below. Dies if it fails. */
int stand_ins_open(const struct stand_ins *);
/* Notes that a path's stand-in has been mounted, if there is one. */
void stand_ins_add(struct stand_ins *, int folder, const char *path);
bool stand_ins_have(const struct stand_ins *, const struct stat *);
/*
 * In the view: unless a session has edited it, makes a stand-in hold `text' or,
 * if that is empty, the example beside it. `shown' is its path in the view,
 * and `written' the real file's time.
 */
void stand_in_start(int folder, const char *path, const char *shown,
    const char *text, time_t written);
/* Names those that were edited while the session ran. */
void stand_ins_report(const struct stand_ins *);
