/*
 * Guarded files are those that your own tools run without asking. One that you
 * have accepted is read-only for a session, which may only replace it. Any
 * other is held: it is closed to you until claude-safe-review.
 */
#pragma once

#include "access/guard/state.h"

/* Call this before a pass over a whole tree, under the tree's lock. */
void guards_begin(struct guards *, const char *tree);
/*
 * Call this after that pass, for the guarded files that have disappeared. False
 * if the guards have a failure.
 */
bool guards_finish(struct guards *, const struct judge *, const char *tree);

/* Whether the node is guarded, whoever made it. It need not be open. */
bool guard_covers(const struct guards *, const struct input *);
/*
 * The guard that the node gets once accepted, or GUARD_NONE. Changes nothing.
 */
enum guard guard_keeping(struct guards *, const struct input *);
/* Judges the node, and acts on that. Adds the paths that it makes guarded. */
enum guard guard_node(struct guards *, const struct input *, struct leads *);
