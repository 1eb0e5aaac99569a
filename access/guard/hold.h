/* Closing a guarded file to your programs, where it lies. */
#pragma once

#include "access/guard/evidence.h"

/* Holds the node, and lists it as `kind'. A failure goes to guards_fail(). */
enum guard hold(struct guards *, const struct input *, const struct examined *,
    enum held_kind kind);

/*
 * Keeps you from writing a file of the runner's, and has held_changes() follow
 * it. `again' tells that this very file has been seen before.
 */
int hold_read_only(
    struct guards *, const struct node *, const struct rights *, bool again);

/*
 * Adds the held files that have changed. A watch does not report all that can
 * open one, such as a chmod through a second name.
 */
void held_changes(struct guards *, struct strings *paths);

/* Puts your current version at the path or, if you had none, removes it. */
int put_back(const struct node *folder, const char *path, const char *project,
    enum access);
