/* What each platform does with a file that is held but not open. */
#pragma once

#include <sys/stat.h>

#include <time.h>

#include "base/memory.h"

/*
 * Follows no link. On macOS, holding takes the right to read, and what cannot
 * be held is only described: `*fd' stays -1.
 */
int handle_at(int dir, const char *name, int *fd, struct stat *);
/* For a new thread that will use no relative path. */
void handle_thread_begin(void);
/* Zero where the filesystem does not know. */
struct timespec handle_birth(int fd);
/* A lasting name for its volume, or NULL if that may use an inode twice. */
char *handle_volume(int fd);
int handle_open(int fd, int flags);
int handle_chmod(int fd, mode_t);
int handle_chgrp(int fd, gid_t);
/* This leaves the time of birth alone. */
int handle_utimes(int fd, const struct timespec[2]);
/* The path by which it was reached. It may have moved since. */
char *handle_path(int fd);
NEVER_NULL const char *handle_filesystem(int fd);
