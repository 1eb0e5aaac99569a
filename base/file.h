/* Files by descriptor. Failure is -1 or NULL, with errno. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "base/text.h"

/*
 * openat(2) that follows no link in any component, refuses "..", and has no
 * limit on length. An absolute path ignores `dir'; "" is `dir' itself.
 */
int open_beneath(int dir, const char *path, int flags);
/*
 * Opens a folder in that way, and makes it and its parents if they are missing.
 */
int make_beneath(int dir, const char *path, mode_t);
/* Like mkdir -p. It follows links, so use it only for your own folders. */
int make_folders(const char *path, mode_t);

/*
 * These read a whole regular file and put a NUL after it. They fail with EFBIG
 * beyond `limit', and with EINVAL or EISDIR on another kind of file. `length'
 * may be NULL.
 */
char *read_fd(int fd, size_t limit, size_t *length);
char *read_file(const char *path, size_t limit, size_t *length);
char *read_beneath(int dir, const char *path, size_t limit, size_t *length);
/* Reads any kind of descriptor, such as a pipe, to its end. */
char *read_stream(int fd, size_t limit, size_t *length);
char *read_link(int dir, const char *name);
/* The names in a folder, without "." and "..". `dir' may be a handle. */
int list_folder(int dir, struct strings *names);
/* The same, with the names that may be folders in a list of their own. */
int list_folder_apart(int dir, struct strings *folders, struct strings *others);
/* Lists a folder by its path, following links. */
int folder_names(const char *path, struct strings *names);

/* 32 hexadecimal digits that nobody can guess. */
NEVER_NULL char *random_name(void);
int write_all(int fd, const void *, size_t);
/* Copies from one descriptor to the other, until the first ends. */
int pump(int from, int to);
/* Afterwards `name' is the old file or the new one, whole, with this mode. */
int replace_file(int dir, const char *name, const void *, size_t, mode_t);
/*
 * Replaces a file without waiting for the disk, for one that can be made again.
 */
int replace_copy(int dir, const char *name, const char *text, mode_t);
/*
 * Removes the drafts that a killed replace_file() left. The caller must hold
 * the file's lock.
 */
void remove_drafts(const char *path);

/* A dangling link counts as existing. */
bool exists(const char *path);
bool same_file(const struct stat *, const struct stat *);
/* Returns "DEVICE:INODE", which identifies a file. */
NEVER_NULL char *file_number(const struct stat *);
/* The time on the clock that the kernel stamps files with. */
struct timespec time_now(void);
/* Milliseconds on a clock that is never set. */
int64_t now_ms(void);
int64_t ms_between(struct timespec from, struct timespec to);
bool is_later(struct timespec, struct timespec than);
/* As 2000-01-01T00:00:00Z; "" beyond the year 9999. */
NEVER_NULL char *time_text(time_t);
/* The current folder, with links resolved. Dies if it is gone. */
NEVER_NULL char *current_folder(void);
/* realpath(3) of an absolute path whose last parts need not exist. */
NEVER_NULL char *path_resolve(const char *);
/*
 * An absolute path without ".", ".." or spare slashes. Only the links before a
 * ".." are resolved.
 */
NEVER_NULL char *path_tidy(const char *);
