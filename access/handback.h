/*
 * Making the runner's files yours. Only root can change an owner, so each is
 * replaced by a copy. It is safe to be killed at any point.
 */
#pragma once

#include "access/node.h"
#include "access/rights.h"

/*
 * Replaces the node, and takes up the copy. A folder has to be opened, and
 * its children done, first. EBUSY if it is in use, unless `force' is given.
 * `rights' are the node's, and NULL for a link.
 */
int handback(struct node *, const struct rights *, bool force);

/* Undoes the node, if it is something that an interrupted hand-back left. */
bool handback_recover(const struct node *);

/* After a sweep: forgets hard links, and which folders were in use. */
void handback_end(void);
