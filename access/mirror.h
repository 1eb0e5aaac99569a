/*
 * A denied file is taken from the session even while it is open, or the
 * session could read what you then put in it. But its writer may not have
 * finished. So what it goes on to write is copied, until you write it yourself.
 */
#pragma once

#include <stdbool.h>

#include "access/node.h"

/* Takes over `original', an open file of which the node is the copy. */
void mirror_add(const struct node *copy, int original);
/* False if there is none to keep up. */
bool mirrors_update(void);
