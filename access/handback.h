/*
 * Making the runner's files yours. Only root can change an owner, so each is
 * replaced by a copy. It is safe to be killed at any point.
 */
#pragma once

#include "access/node.h"
#include "access/rights.h"

struct terms {
	const struct rights *rights; /* the node's; NULL for a link */
	enum access
	    access; /* the runner's, from the first moment of the copy */
	bool force; /* even if it is in use */
};

/*
 * Replaces the node, and takes up the copy. A folder has to be opened, and
 * its children done, first. EBUSY if it is in use.
 */
int handback(struct node *, const struct terms *);

/* Undoes the node, if it is something that an interrupted hand-back left. */
bool handback_recover(const struct node *);

/* After a sweep: forgets hard links, and which folders were in use. */
void handback_end(void);
