/*
 * A pass is one run over a tree, which brings it into line with the judge and
 * writes only what differs. Its job, from jobs.h, says what it does at a node.
 */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "access/guard/state.h"
#include "access/judge/judge.h"
#include "access/ownership/denied_copy.h"
#include "access/watch/watch.h"
#include "channel/pin.h"

#define AUTO_PASS __attribute__((cleanup(pass_free)))
#define NEW_PASS(the_job, the_judge, the_guards)                           \
	{                                                                  \
		.job = (the_job), .judge = (the_judge),                    \
		.guards = (the_guards), .mutex = PTHREAD_MUTEX_INITIALIZER \
	}
#define ALL_LEVELS UINT_MAX
/* The name goes on with the inode of the folder that 0.2.0 was copying. */
#define STRANDED_PREFIX ".claude-safe-copy."

enum tally {
	SEEN,
	REREAD, /* of those, the files that were not skipped as unchanged */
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

/* A node that a pass has dealt with. `rights' are those it had, or NULL. */
struct result {
	const struct node *node;
	const struct ruling *ruling;
	const struct rights *rights;
	enum guard guard;
	enum outcome outcome;
	bool runners; /* it is the runner's, or was until this pass */
};

struct pass {
	const struct job *job;
	struct judge *judge;
	struct guards *guards;

	/* What the caller knows, and wants to be told. */
	bool alone;   /* no session is running here */
	bool patient; /* new files may be half saved: see node_is_young() */
	time_t
	    reconciled; /* unless 0, files not changed since then are right */
	struct denied_copies *copies; /* the monitor's, or NULL */
	const char *doing;	      /* for a progress line */
	/* Both are called in threads, under the mutex. */
	enum watched (*watch)(const struct node *, void *);
	void (*observe)(const struct result *, void *);
	void *context;

	/* What the pass has found. */
	atomic_bool failed; /* see pass_fail() */
	atomic_size_t tallies[TALLIES];
	struct strings examples[TALLIES]; /* the first few of each kind */
	struct strings pins[PINS];
	struct strings closed;	 /* folders that could not be looked into */
	struct strings stranded; /* folders left by the hand-back of 0.2.0 */
	struct strings sockets;	 /* of yours, which no session grant names */
	struct strings later;	 /* paths to look at again shortly */

	/* The pass's own. */
	const char *root;
	const char *const *goals; /* the paths that are still to be reached */
	pthread_mutex_t mutex;
	struct denials denials;
	struct table links_seen;
	struct strings again; /* paths for the next round */
	struct table leads; /* found in this walk, while threads read the old */
	struct strings led_to;	  /* those of them that have to be looked at */
	struct strings checkouts; /* pairs: a checkout, and its project */
	json_t *unsaved;
	_Atomic int64_t progress_ms;
};

/* These three are safe in threads. The first counts so many nodes as seen. */
void pass_tick(struct pass *, size_t count);
void pass_note(struct pass *, struct strings *, const char *path);
void pass_deny(struct pass *, const struct denial *);
/*
 * For a failure, in errno, after which the tree cannot be trusted. The pass
 * takes no further step. A command then fails, and a monitor ends its session.
 */
void pass_fail(struct pass *, const char *what);
/*
 * Records the denials found. If the pass was over a whole tree, name it, and
 * those that are certainly no longer there are forgotten.
 */
void pass_save(struct pass *, const char *whole_tree);
void pass_free(struct pass *);
