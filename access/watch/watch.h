/* Learning which paths of a tree have changed. */
#pragma once

#include "access/walk/node.h"
#include "access/watch/changes.h"

#define WATCH_FAILURE "cannot watch the project"

enum watched {
	WATCH_FAILED,
	WATCH_KNOWN,
	WATCH_NEW
};

struct watch {
	int fd;		/* readable when something has changed */
	bool full;	/* some folder is not watched */
	bool launching; /* changes to folders' ACLs are our own */
	bool stirred; /* more than a file's mode has changed since the launch */
	bool names_only; /* a write to a file may go unseen */

	/* The platform's own. */
	struct spot *spots;
	size_t room;
	struct table numbers;
	int error; /* an errno for the next watch_read() to return */
};

/* These two return -1 with errno. */
int watch_open(struct watch *);
/* Adds what has happened, without waiting. */
int watch_read(struct watch *, struct changes *);

enum watched watch_add(struct watch *, const struct node *folder);
void watch_close(struct watch *);

/* What to say when watch_open() has failed. */
NEVER_NULL const char *watch_open_failure(void);
/* What to raise when the watch is full. */
NEVER_NULL const char *watch_advice(void);
