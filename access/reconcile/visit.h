/* One node, while a pass is at it or below it. */
#pragma once

#include "access/reconcile/pass.h"

struct visit {
	struct pass *pass;
	struct visit *above;
	struct node *node;
	unsigned levels;
	bool passing; /* it is only on the way to where the pass begins */
	bool done;    /* the remaining steps are left out */

	/* What the steps have found out, for those that follow. */
	struct ruling ruling;
	struct rights *rights; /* NULL for a link, or with no ACL to read */
	enum guard guard;
	bool known;	 /* it and those above were here at the last pass */
	bool reachable;	 /* by other people, as far as the top of its grant */
	bool hands_down; /* a session needs default ACLs here */
	bool taken;	 /* it was the runner's until now */
	bool taking;	 /* so were the files that are being visited in it */
	bool stuck;	 /* it should have been taken, and could not be */
	bool made;	 /* it was taken, and holds only what a session wrote */
	bool unwatched;
	bool exposed; /* no ACL keeps the session from it */
	/* The most for new files here: less beside a denied or guarded one. */
	_Atomic enum access inherit;
};

typedef void step_fn(struct visit *);

/* Two lists of steps. Each ends with NULL. */
struct job {
	step_fn *const *on_the_way;
	step_fn *const *at_a_node;
};

/* For the walker: judges a node, and takes the steps. `above' is a visit. */
void reconcile_node(struct node *, void *above);
/* Goes to the pass's next goals, as long as they lie below. */
void visit_goals(struct visit *);

/* Counts the node, and keeps it as an example. `error' may be 0. */
void visit_count(const struct visit *, enum tally, int error);
/* Tells the pass's observer about the node. */
void visit_report(const struct visit *, enum outcome);
void read_rights(struct visit *);
/* Whether it is denied for its own sake, and not for lying beside a grant. */
bool is_denied(const struct visit *);
/* Whether a session grant names this very node. */
bool named_for_session(const struct visit *);
