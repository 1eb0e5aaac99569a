/*
 * Guarded files are those that your own tools run without asking. One that you
 * have accepted is read-only for a session, which may only replace it. Any
 * other is held: it is closed to you until claude-safe-review.
 */
#pragma once

#include "access/guard/state.h"

/* Before a sweep of a whole tree, under its lock. */
void guards_begin(struct guards *, const char *tree);
/* After it: deals with the guarded files that it did not find. */
bool guards_finish(struct guards *, const struct judge *, const char *tree);

/* Whether it is guarded, whoever made it. The node need not be open. */
bool guard_covers(const struct guards *, const struct input *);
/* How it is kept if it is accepted, or GUARD_NONE. This changes nothing. */
enum guard guard_keeping(struct guards *, const struct input *);
/* Judges the node, and acts on that. Adds the paths that it makes guarded. */
enum guard guard_node(struct guards *, const struct input *, struct leads *);
