/* The one walker: by descriptor, following no link, on every core. */
#pragma once

#include "access/walk/node.h"

/* The limit on depth from "/", since each level takes a descriptor. */
#define DEPTH_MAX 3000

typedef void visit_fn(struct node *, void *context);

/* Sees a file before it is opened, and returns true if that is enough. */
typedef bool skip_fn(struct node *, void *context);

struct visitor {
	visit_fn *visit;
	skip_fn *skip; /* or NULL */
	void *context;
	bool deep;	   /* the visitor will go into every folder */
	bool folders_only; /* the visitor has no use for other files */
	bool waits; /* for the disk, so it needs more threads than cores */
};

/*
 * Visits each child of a folder, and returns when all are done. A visitor
 * that wants to go deeper calls this again. Folders may be visited in other
 * threads. -1 with errno if the folder cannot be read, or a child opened.
 */
int walk_children(const struct node *folder, const struct visitor *);

/*
 * Visits the one child that is on the way to an absolute path; with no
 * folder, that is "/". False, with errno, if there is none.
 */
bool walk_towards(
    const struct node *folder, const char *path, visit_fn *, void *context);

/* False if a walk's errno only means that the node is gone or closed. */
bool walk_has_failed(int error);

/* Visits just the node at an absolute path. */
bool walk_to(const char *path, visit_fn *, void *context);
