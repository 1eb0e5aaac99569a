/*
 * A tree is open from the start of a session until the last session that
 * overlaps it has ended cleanly. So an open tree may hold files that a session
 * wrote and that nobody has judged. Change a mark only under the tree's lock.
 */
#pragma once

#include "base/text.h"

/* Bits: what kind of session has opened it. */
enum opening {
	OPEN_TO_RUNNER = 1,
	OPEN_WITHOUT_ACCOUNT = 2,
	OPEN_TO_ANY = 3,
};

void tree_open(const char *path, enum opening);
/* Removes the marks of these kinds, at the path and below it. */
void trees_forget(const char *path, enum opening);
/* Whether such a tree lies in, above or below the path. `found' may be NULL. */
bool trees_open(const char *path, enum opening, struct strings *found);
