/* Changing the mounts of a view that is in use. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>

/* Runs `work' in a child that has the powers of the view's owner. */
bool as_owner(int view, void (*work)(void *), void *argument);

/* The rest are for that child. The first two die if they fail. */

/*
 * A mount can be cloned only from within a namespace that we own, so this
 * enters a copy of the host's, and returns it.
 */
int enter_host(void);
void enter_namespace(int);

/* A detached copy, with all that is mounted below. -1 with errno. */
int mount_clone(int fd);
int mount_attach(int tree, int target, bool read_only);
int mount_over(int source, int target, bool read_only);
/* Hides the target under a file or folder that nobody can read. */
int mount_mask(int target, const struct stat *);
/* A handle of the same folder, through which a read-only one can be changed. */
int mount_writable(int folder);
