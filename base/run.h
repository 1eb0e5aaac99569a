/* Running programs. There is never a shell in between. */
#pragma once

#include <sys/types.h>

#include "base/descriptors.h"
#include "base/text.h"

/*
 * A field that is zero or NULL means that the child inherits ours. Its signals
 * always start at their defaults.
 */
struct run_options {
	const char *const *environment;
	const char *folder;
	int input, output; /* descriptors for stdin and stdout */
	bool no_input;	   /* stdin is /dev/null */
	bool quiet;	   /* stderr is /dev/null */
	bool merge_errors; /* stderr goes with stdout */
	bool detached;	   /* away from the terminal and its signals */
};

/* Searches the absolute folders of a PATH-like list. NULL if absent. */
char *find_program(const char *name, const char *path);
/* The same in SYSTEM_PATH. */
char *system_program(const char *name);

/*
 * A name without a slash is looked up in SYSTEM_PATH only: the user's PATH
 * may lead into a project. So is what "sudo" is told to run. Options may be
 * NULL. -1 with errno on failure.
 */
pid_t spawn(const char *const *argv, const struct run_options *);

/* These give the status as a shell does, and 127 if nothing started. */
int wait_for(pid_t);
int run(const char *const *argv, const struct run_options *);
/* `*output' is always set. Beyond 64 MiB the run counts as failed. */
int capture(const char *const *argv, const struct run_options *, char **output,
    size_t *length);

int shell_status(int wait_status);
