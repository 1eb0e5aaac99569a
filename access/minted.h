/*
 * A file that we make from the session's text is yours, and new, but you did
 * not put it there. The session can rename it before we know which file it is,
 * so it is known by its time of birth.
 */
#pragma once

#include <stdbool.h>
#include <time.h>

#include "access/node.h"

/* Around the making of such files. All are safe in threads. */
struct timespec minting_begin(void);
void minting_end(struct timespec began);

bool was_minted(struct timespec birth);

/* For a file that is known for certain, and until anything is written to it. */
void minted_add(const struct node *);
bool minted_has(const struct node *);
