/*
 * A handle is a descriptor that refers to a file without opening it for I/O, as
 * O_PATH does on Linux.
 */
#pragma once

#include <sys/stat.h>

#include <time.h>

#include "base/memory.h"

/*
 * Gets a handle and the status of a name, following no link. On macOS a handle
 * takes the right to read; without one, `*fd' stays -1 and only the status is
 * filled in.
 */
int handle_at(int dir, const char *name, int *fd, struct stat *);
/*
 * Makes handles faster in a new thread, which must then use no relative path.
 */
void handle_thread_begin(void);
/* The file's time of birth, or zero if the filesystem does not record it. */
struct timespec handle_birth(int fd);
/*
 * A lasting name for the file's volume, or NULL if it may reuse inode numbers.
 */
char *handle_volume(int fd);
int handle_open(int fd, int flags);
int handle_chmod(int fd, mode_t);
int handle_chgrp(int fd, gid_t);
/* Sets the times of access and modification, but not the time of birth. */
int handle_utimes(int fd, const struct timespec[2]);
/* The path by which the file was reached. It may have moved since. */
char *handle_path(int fd);
NEVER_NULL const char *handle_filesystem(int fd);
