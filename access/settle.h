/* What a sweep does with one node. */
#pragma once

#include "access/sweep.h"

/* A node, while a sweep is at it or below it. */
struct stop {
	struct sweep *sweep;
	struct stop *above;
	bool passing; /* the sweep begins further down */
	unsigned levels;
	struct node *node;
	struct rights *rights; /* NULL for a link, or with no ACL to read */
	struct ruling ruling;
	enum guard guard;
	bool known;	/* it and those above were here at the last sweep */
	bool reachable; /* by other people, as far as the top of its grant */
	bool taken;	/* it was the runner's until now */
	bool taking;	/* so were the files that are being visited in it */
	bool stuck;	/* it should have been taken, and could not be */
	bool made;	/* it was taken, and holds only what a session wrote */
	bool unwatched;
	bool exposed; /* its ACL could not be written */
	/* The most for new files here: less beside a denied or guarded one. */
	_Atomic enum access inherit;
};

/* Goes to the sweep's next goals, as long as they lie below. */
void visit_goals(struct stop *);

/* Gets hold of a node that could only be described: see handle_at(). */
void settle_hold(struct stop *);
/* See guard_node(), and guard_keeping(). */
enum guard settle_guard(struct stop *);
void settle_guard_passing(struct stop *);
/* Makes a node of the runner's yours, if it is time for that. */
void settle_owner(struct stop *);
/* Lets you edit a node that stays the runner's. */
void settle_sharing(struct stop *);
/* Finds out whether other people can get to a folder on the way to a grant. */
void settle_reach(struct stop *);
/* Counts it as failed if the walker cannot go into it. */
bool settle_too_deep(const struct stop *);
/* Makes a key private that was meant to be. */
void settle_new_key(struct stop *);
/* Writes the node's ACL. With `keep', a folder hands down what it did. */
void settle_rights(struct stop *, bool keep);
/* Makes a folder hand down no more than `inherit'. */
void settle_inherit(struct stop *);
/* Tells the sweep's observer about the node. */
void settle_observe(const struct stop *, enum outcome);
/* Finds the most that a folder may hand down, going by its name and place. */
enum access settle_first_inherit(const struct stop *);
/* Whether its name tells that a secret is likely to be made beside it. */
bool attracts_secrets(const struct node *);
/* Notes what must be recorded and pinned. */
void settle_notes(struct stop *);

/* For a denied file that a session has made: see settle_made.c. */

/* Whether to leave one of the runner's with it. If not, call the next. */
bool made_stays(struct stop *);
/* Before it is taken: true if its content has become its stand-in. */
bool made_keep(struct stop *);
/* What to record for a denied file: see struct denial. */
char *made_version(const struct stop *);
/* Gives a file that has that record to the session that is starting. */
void made_return(struct stop *);

/* For those. `error' may be 0. */
void settle_count(const struct stop *, enum tally, int error);
bool is_denied(const struct stop *);
bool is_guarded(const struct stop *);
void read_rights(struct stop *);
/* Counts so many more nodes as seen. */
void sweep_tick(struct sweep *, size_t count);
void sweep_deny(struct sweep *, const struct denial *);
void sweep_note(struct sweep *, struct strings *, const char *path);
