/* Looking at a file of the project, as a save or an undo has to. */
#pragma once

#include "access/undo/versions.h"
#include "access/walk/node.h"

/* Sockets and devices belong to a running program, and are never saved. */
bool is_savable(const struct node *);
/* Changes with the content or the mode. It is never 0. */
uint64_t stamp_of(const struct stat *);

/*
 * All of a version that the file's status and ACL tell. A folder gets no stamp,
 * since its default ACL moves its ctime at each launch.
 */
struct version look_at(const struct node *, bool *sealed);

/* What a file or link holds, to compare or to copy. */
struct source {
	int fd;
	char *target;
};

#define AUTO_SOURCE __attribute__((cleanup(source_close)))
#define NO_SOURCE        \
	{                \
		.fd = -1 \
	}

/* A file that you have closed to yourself is opened only with `force'. */
bool source_open(struct source *, const struct node *, bool force);
bool source_equals(const struct source *, int backup, const struct version *);
/* Returns the size of the copy, or -1 with errno. */
off_t source_copy(const struct source *, int backup, const struct version *);
void source_close(struct source *);

/*
 * Opens a folder of yours in which you lack some of these rights. Returns the
 * mode to give it back, or 0 if nothing was changed.
 */
mode_t folder_open_up(const struct node *, mode_t rights);
