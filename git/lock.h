/* Replacing one of git's files as git does, under NAME.lock. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>
#include <stddef.h>

#define AUTO_GIT_LOCK __attribute__((cleanup(git_lock_release)))
#define NO_GIT_LOCK                    \
	{                              \
		.folder = -1, .fd = -1 \
	}

struct git_lock {
	int folder, fd;
	const char *name;
	char *held; /* the lock file's name */
};

/* Waits a moment for a git that is at work. These fail with errno. */
bool git_lock_take(struct git_lock *, const char *folder, const char *name);
bool git_lock_commit(struct git_lock *, const void *, size_t, mode_t,
    const struct timespec *mtime);
void git_lock_release(struct git_lock *);
