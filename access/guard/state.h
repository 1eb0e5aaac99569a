/* What one process remembers about guarded files. */
#pragma once

#include <pthread.h>

#include "access/judge/judge.h"
#include "policy/leads.h"

#define AUTO_GUARDS __attribute__((cleanup(guards_free)))
#define NO_GUARDS                                  \
	{                                          \
		.mutex = PTHREAD_MUTEX_INITIALIZER \
	}

/* From GUARD_ACCEPTED on, the ACL keeps a session from writing the file. */
enum guard {
	GUARD_NONE,
	GUARD_FIXED,  /* a writable folder that must stay where it is */
	GUARD_FOLDER, /* a writable folder, with each file in it guarded */
	GUARD_ACCEPTED,
	GUARD_PINNED, /* accepted, and not even to be replaced */
	/* With these three, a pass leaves the node as it is. */
	GUARD_WAITING, /* it is to be judged again shortly */
	GUARD_HELD,
	GUARD_REPLACED, /* another file has the name now, or none */
};

/* What the passes of one process remember about guarded files. */
struct guards {
	pthread_mutex_t mutex;
	bool clean_start; /* what is yours counts as accepted */
	bool in_session;
	struct table seen;    /* see evidence.c */
	struct table pinned;  /* the folder of each pinned path */
	struct table copied;  /* paths where a copy has replaced the runner's */
	struct table led_to;  /* an enum lead for each path */
	struct table careful; /* folders that hold a denied or guarded file */
	struct table held;    /* the ctime that each held path had */
	struct table windows; /* how often each was found open, this minute */
	int64_t minute;
	char *failure; /* why no session may go on, or NULL */
};

/* What guard_node() needs to know. `rights' may be NULL. */
struct input {
	struct node *node;
	const struct rights *rights;
	const struct judge *judge;
	const struct ruling *ruling;
	const char *project;
	enum guard parent;
	bool alone; /* no session is running here */
};

/* Takes over the reason why no session may go on. The first one is kept. */
void guards_fail(struct guards *, char *why);

/* For the tables above, in threads. */
int64_t guards_get(struct guards *, const struct table *, const char *key);
void guards_set(struct guards *, struct table *, const char *key, int64_t);
void guards_free(struct guards *);
