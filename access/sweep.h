/*
 * Bringing a tree into line with the judge, writing only what differs. Grant,
 * upkeep, hand-back and revoke are all this, with other settings.
 */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "access/guard.h"
#include "access/judge.h"

#define AUTO_SWEEP __attribute__((cleanup(sweep_free)))
#define SWEEP(the_judge, the_guards)                          \
	{                                                     \
		.judge = (the_judge), .guards = (the_guards), \
		.mutex = PTHREAD_MUTEX_INITIALIZER            \
	}
#define ALL_LEVELS UINT_MAX
/* Then the inode of the folder whose files 0.2.0 was moving there. */
#define STRANDED_PREFIX ".claude-safe-copy."

enum tally {
	SEEN,
	SKIMMED, /* of those, the ones whose ACL was not read */
	CHANGED,
	DENIED,
	HANDED_BACK,
	HELD,
	RUNNERS,     /* still the runner's */
	HARD_LINKED, /* skipped, as are the next three */
	SPECIAL,
	FOREIGN,
	UNSUITED, /* it cannot take an ACL */
	FAILED,
	TALLIES
};

/* What a view has to do about a path. */
enum pin {
	PIN_LIFT,  /* take its stand-in away */
	PIN_HOLD,  /* keep it in place */
	PIN_READ,  /* and read-only */
	PIN_COVER, /* keep it in place, and show a stand-in if it is a file */
	PIN_MASK,  /* the same, and hide whatever it is, since no ACL does */
	PINS
};

enum watched {
	WATCH_FAILED,
	WATCH_KNOWN,
	WATCH_NEW
};

/* A node that a sweep has dealt with. `rights' are those it had, or NULL. */
struct sighting {
	const struct node *node;
	const struct ruling *ruling;
	const struct rights *rights;
	enum guard guard;
	enum outcome outcome;
};

struct sweep {
	struct judge *judge;
	struct guards *guards;

	bool dry;   /* change nothing */
	bool alone; /* no session is running here */
	bool hand_back;
	bool for_session; /* folders hand our entries down to new files */
	bool outside;	  /* leave grants, and other filesystems, alone */
	bool patient;	/* leave new files for a moment: see node_is_young() */
	time_t settled; /* if not 0, files not changed since then are as they
			   should be */
	const char *doing; /* for a progress line */
	/* Both are called in threads, under the mutex. */
	enum watched (*watch)(const struct node *, void *);
	void (*observe)(const struct sighting *, void *);
	void *context;

	atomic_size_t tallies[TALLIES];
	struct strings
	    examples[TALLIES]; /* the first few of those skipped or left */
	struct strings pins[PINS];
	struct strings closed;	 /* folders that could not be looked into */
	struct strings stranded; /* folders left by the hand-back of 0.2.0 */
	struct strings later;	 /* what patience left */

	/* The sweep's own. */
	const char *root;
	const char *const *goals; /* the paths that are still to be reached */
	pthread_mutex_t mutex;
	struct denials denials;
	struct table links_seen;
	struct strings again;
	struct table leads; /* found in this walk, while threads read the old */
	struct strings led_to; /* those of them that have to be looked at */
	struct strings
	    checkouts; /* pairs: a top with a ".git" file, and its project */
	json_t *unsaved;
	_Atomic int64_t progress_ms;
};

/* Keeps other sweeps out of the tree that holds this path, until closed. */
int sweep_lock(const struct judge *, const char *path);

/* Sweeps a path and so many levels below it. */
void sweep_path(struct sweep *, const char *path, unsigned levels);
/* The same for several. Neighbours in the list share the way down. */
void sweep_paths(struct sweep *, const char *const *paths, unsigned levels);

/*
 * Records the denials found. If a whole tree has been swept, name it, and
 * those that are certainly no longer there are forgotten.
 */
void sweep_record(struct sweep *, const char *whole_tree);

void sweep_free(struct sweep *);
