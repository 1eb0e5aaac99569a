/* What each platform has for replacing a file while others may use it. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>

/*
 * For the owner of an open file: EAGAIN if it is open elsewhere. Whoever opens
 * it afterwards waits until it is closed here, and the lease is not intact.
 */
int lease_take(int fd);
bool lease_intact(int fd);
/* Whether a file of yours is known to be open for writing, by anyone. */
bool has_writer(int handle);
/* Copies a regular file's content, sharing blocks where it can. */
int copy_content(int from, int to);
/* Whether a process of yours had it as its current folder at the last look. */
bool folder_in_use(const struct stat *);
void folders_look_again(void);
/* Swaps two names in one step. */
int swap_names(int dir, const char *, const char *);
/* renameat(2) that fails with EEXIST rather than replace. */
int move_name(int dir, const char *name, int to_dir, const char *to_name);
