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
/* The same for a folder, which is made with its parents if it is missing. */
int make_beneath(int dir, const char *path, mode_t);
/* mkdir -p, through links: for the user's own folders. */
int make_folders(const char *path, mode_t);

/*
 * A whole regular file, with a NUL after it. EFBIG beyond `limit'; EINVAL or
 * EISDIR for what is not a regular file. `length' may be NULL.
 */
char *read_fd(int fd, size_t limit, size_t *length);
char *read_file(const char *path, size_t limit, size_t *length);
char *read_beneath(int dir, const char *path, size_t limit, size_t *length);
/* Anything, to its end. */
char *read_stream(int fd, size_t limit, size_t *length);
char *read_link(int dir, const char *name);
/* The names in a folder, without "." and "..". `dir' may be a handle. */
int list_folder(int dir, struct strings *names);
/* The same by its path, through links. */
int folder_names(const char *path, struct strings *names);

/* 32 hexadecimal digits that nobody can guess. */
NEVER_NULL char *random_name(void);
int write_all(int fd, const void *, size_t);
/* Afterwards `name' is the old file or the new one, whole, with this mode. */
int replace_file(int dir, const char *name, const void *, size_t, mode_t);
/* The same without waiting for the disk, for what can be made again. */
int replace_copy(int dir, const char *name, const char *text, mode_t);
/* Removes what a killed replace_file() left. Hold the file's lock. */
void remove_drafts(const char *path);

/* A link that dangles does. */
bool exists(const char *path);
bool same_file(const struct stat *, const struct stat *);
/* A text that is equal for the same file. */
NEVER_NULL char *file_number(const struct stat *);
/* By the clock that stamps files. */
struct timespec time_now(void);
/* Milliseconds on a clock that is never set. */
int64_t now_ms(void);
bool is_later(struct timespec, struct timespec than);
/* As 2000-01-01T00:00:00Z; "" beyond the year 9999. */
NEVER_NULL char *time_text(time_t);
/* Resolved. Dies if it is gone. */
NEVER_NULL char *current_folder(void);
/* realpath(3) of an absolute path whose last parts need not exist. */
NEVER_NULL char *path_resolve(const char *);
