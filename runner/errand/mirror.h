/*
 * A mirror is a bare copy of one remote, in your state folder. Your git talks
 * to the remote from there, and the session's git talks only to the mirror. So
 * no login is near the session, and no git of yours reads the project's
 * objects.
 */
#pragma once

#include "runner/errand/rules.h"

struct remote {
	const char *name, *url;
	const struct strings *settings;
};

/* Refuses unless the request names a remote just as your own config does. */
struct remote remote_find(
    const struct strings *settings, const struct errand_request *);
/* Brings its mirror up to date, and makes that our folder and GIT_DIR. */
void mirror_update(const struct remote *);
/* Adds the remote's default branch, and each other name that leads to a branch.
 */
void mirror_defaults(const struct remote *, struct strings *refs);
/* Says yes, and has this git command talk to the session. */
int mirror_serve(const char *command);

int errand_fetch(const struct errand_request *);
