/*
 * A denied file that a running session has made cannot just become yours: the
 * session may have it open, and would read what you then put in it. So you get
 * a copy. What the session goes on to write through such a descriptor is copied
 * too, and into the stand-in, until you write to the copy yourself.
 */
#pragma once

#include "access/walk/node.h"

/* The copies whose originals may still change. It starts as { 0 }. */
struct denied_copies {
	struct pair *pairs;
	size_t count;
};

/*
 * Puts the copy in the node's place, and takes it up. `stands_in' tells that
 * the original has become the stand-in. The list may be NULL. -1 with errno.
 */
int denied_copy(struct denied_copies *, struct node *, bool stands_in);
/* False if there is no copy left to keep up. */
bool denied_copies_update(struct denied_copies *);
