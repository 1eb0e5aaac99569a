/*
 * Guarded files are those that your own tools run without asking. Yours are
 * read-only for a session; one that a session makes is set aside.
 */
#pragma once

#include <pthread.h>

#include "access/judge.h"

#define SET_ASIDE_SUFFIX ".set-aside"
#define DRAFT_PREFIX ".claude-safe-new."
#define NO_GUARDS                                  \
	{                                          \
		.mutex = PTHREAD_MUTEX_INITIALIZER \
	}

enum guard {
	GUARD_NONE,
	GUARD_EMPTY,   /* harmless so far: look again shortly */
	GUARD_HELD,    /* writable, but it must stay where it is */
	GUARD_LOOSE,   /* a writable folder, with each file in it guarded */
	GUARD_CHECKED, /* read-only, but it may be replaced by a harmless
			  version */
	GUARD_READ,
	GUARD_SET_ASIDE, /* it is no longer there */
};

struct guards {
	pthread_mutex_t mutex;
	/* Before a session, all that is yours is trusted, and remembered. */
	bool in_session;
	/* Leaves the empty files that an inner sandbox makes. */
	bool placeholders;
	/* A file of yours born after this was not written by the session. */
	struct timespec fresh;
	struct table trusted;
	json_t *powers; /* by path: see local_settings_powers() */
	/* An enum lead for each path. It grows between walks. */
	struct table led_to;
	/* Pairs: the path that was set aside, and its new name. */
	struct strings set_aside;
};

/* What guard_node() needs to know. `rights' may be NULL. */
struct suspect {
	const struct node *node;
	const struct rights *rights;
	const struct judge *judge;
	const char *project;
	enum guard parent;
	enum access access; /* what the judge gives the runner */
};

/* Whether it is guarded, whoever made it. The node need not be open. */
bool guard_covers(const struct guards *, const struct suspect *);
/* What a node means for those below it. This changes nothing. */
enum guard guard_passing(struct guards *, const struct suspect *);

/*
 * Judges the node, and sets it aside if it must. Adds to `leads' the paths
 * that must be guarded too, and to `moved' those that it has changed.
 */
enum guard guard_node(struct guards *, const struct suspect *,
    struct strings *leads, struct strings *moved);

void guards_free(struct guards *);
