/*
 * Starting a helper and getting a socket to it. sudo closes descriptors and
 * logs its arguments, so all that it carries is where to connect.
 */
#pragma once

#include <sys/types.h>

#include "base/run.h"

struct helper {
	pid_t pid;
	int socket;
};

/* The folder that holds the helpers, with links resolved. */
NEVER_NULL const char *helper_folder(void);
NEVER_NULL char *helper_path(const char *name);

/* Dies if the helper does not connect. */
struct helper helper_as_runner(const char *name, const struct run_options *);
/* The same, but on failure it says why, and the socket is -1. */
struct helper helper_try_as_runner(
    const char *name, const struct run_options *);
/* If libexec/session does not connect, this says why and the socket is -1. */
struct helper helper_start_session(bool as_runner);

/* A helper connects with this, and learns the uid of the one who started it. */
int helper_connect(int argc, char **argv, uid_t *caller);
