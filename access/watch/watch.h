/* Learning which paths of a tree have changed. */
#pragma once

#include "access/walk/node.h"
#include "access/watch/changes.h"

enum watched {
	WATCH_FAILED,
	WATCH_KNOWN,
	WATCH_NEW
};

struct watch {
	int fd;		 /* readable when something has changed */
	bool full;	 /* some folder is not watched */
	bool launching;	 /* changes to folders' ACLs are our own */
	bool names_only; /* a write to a file may go unseen */

	/* The platform's own. */
	struct spot *spots;
	size_t room;
	struct table numbers;
};

void watch_open(struct watch *);
enum watched watch_add(struct watch *, const struct node *folder);
/* Adds what has happened, without waiting. */
void watch_read(struct watch *, struct changes *);
void watch_close(struct watch *);

/* What to raise when the watch is full. */
NEVER_NULL const char *watch_advice(void);
