/* One name in a tree, held by descriptor, so that it cannot be swapped. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>

#include "base/handle.h"

#define AUTO_NODE __attribute__((cleanup(node_close)))
#define NO_NODE          \
	{                \
		.fd = -1 \
	}

struct node {
	const struct node *parent; /* NULL for "/" */
	char *path;
	const char *name;
	int fd; /* a handle: see handle_at() */
	struct stat st;
	unsigned depth;
	bool ascii; /* the name is plain ASCII */
};

/*
 * With no parent, the name is "/". node_open() also opens it, through no link.
 */
void node_name(struct node *, const struct node *parent, const char *name);
int node_open(struct node *, const struct node *parent, const char *name);
/* Opens whatever file has the node's name now. */
int node_reopen(struct node *);
void node_close(struct node *);
/* Goes by name if there is no handle, as on macOS for an unreadable file. */
int node_chmod(const struct node *, mode_t);

/* Whether that name leads to the node, on a filesystem that may ignore case. */
bool node_is(const struct node *, const char *name);
bool is_folder(const struct node *);
bool owned_by_you(const struct node *);
bool owned_by_runner(const struct node *);

/* NULL unless it is a regular file that you can read, with no NUL in it. */
char *node_text(const struct node *, size_t limit);

/* Tells the file from any other with the same inode. Starts with "INODE:". */
NEVER_NULL char *node_identity(const struct node *);
/*
 * The same with the time of the last write, so that it changes with the
 * content.
 */
NEVER_NULL char *node_version(const struct node *);
/*
 * The identity by time of birth, which an older record may hold for any volume.
 */
NEVER_NULL char *node_dated_identity(const struct node *);

/* Whether it is named as editors name a copy that they are saving. */
bool node_is_scratch(const struct node *);
/* Whether it may still be such a copy, about to replace another file. */
bool node_is_young(const struct node *);
