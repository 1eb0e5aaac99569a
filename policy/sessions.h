/*
 * The list of live sessions: one state file each, locked for as long as its
 * launcher lives, so that a crash leaves nothing that counts.
 */
#pragma once

#include "base/text.h"

/* Enters this process. `project' may be NULL. The result holds the lock. */
int session_enter(const char *project, const struct strings *trees);
/* For a tree that is opened later. -1 with errno. */
int session_update(int lock, const char *project, const struct strings *trees);
void session_leave(int *lock);

/*
 * The two ends of the socket on which a session's monitor hears from
 * claude-safe-allow. It lies in the state folder. -1 with errno.
 */
int session_listen(void);
int session_connect(const char *name);

/* The name under which this process has entered. */
const char *session_name(void);
bool session_is_live(const char *name);

/*
 * Describes each live session with a tree in, above or below `path', or every
 * one if it is NULL. The caller's own is left out.
 */
void sessions_live(const char *path, struct strings *descriptions);
bool sessions_any(const char *path);
/* Adds the names of those that were launched in this very project. */
void sessions_of(const char *project, struct strings *names);
/* Adds the trees that any of them has. */
void sessions_trees(struct strings *trees);
