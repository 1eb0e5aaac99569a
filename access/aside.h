/*
 * Taking a guarded name away from the session's file. Both add to `moved' the
 * paths that have to be swept again.
 */
#pragma once

#include "access/trust.h"

/* Renames it. False if it is gone already. */
bool set_aside(struct guards *, const struct node *, struct strings *moved);

/* Puts a file of yours, with a text that has been checked, in its place. */
void put_checked(struct guards *, struct suspect, const char *text, enum trust,
    struct strings *moved);
