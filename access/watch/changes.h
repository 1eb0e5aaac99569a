/* The paths that have changed, and how. */
#pragma once

#include "base/table.h"
#include "base/text.h"

/* Bits: what is known about a path. */
enum change {
	CHANGE_SEEN = 1,
	CHANGE_RENAMED = 2, /* it has its final name */
	CHANGE_TREE = 4,    /* a folder came, with whatever it holds */
};

struct changes {
	struct strings paths;
	struct table kinds;
	bool lost; /* there were too many to tell */
};

void changes_add(struct changes *, const char *path, enum change);
void changes_add_child(
    struct changes *, const char *folder, const char *name, enum change);
/*
 * For a new name. It may turn the names beside it into parts of a repository.
 */
void changes_add_arrival(struct changes *, const char *folder, const char *name,
    bool is_folder, bool renamed);
void changes_free(struct changes *);
