/* Reading git's index, which costs a launch less than asking git. */
#pragma once

#include <sys/stat.h>

#include "access/walk/node.h"
#include "git/folder.h"

#define GIT_INDEX_MAX ((size_t)1 << 30)
#define AUTO_GIT_INDEX __attribute__((cleanup(git_index_free)))

struct git_index {
	char *data;
	size_t length;
	size_t hash_size;
	struct stat st;
};

struct git_entry {
	const char *name;
	uint64_t object; /* how its name begins */
	/* The file's, when git last found it the same. */
	uint32_t mtime, nanoseconds, size;
	bool skipped; /* skip-worktree */
};

bool git_index_read(struct git_index *, const struct git_folders *);
void git_index_free(struct git_index *);

/*
 * Visits the entries that are not in conflict. False if they are not the whole
 * of it: the index is damaged, split or sparse.
 */
bool git_index_each(const struct git_index *,
    void (*)(const struct git_entry *, void *), void *);

/* Whether the file has the time and size that git last saw. */
bool git_entry_matches(const struct git_entry *, const struct stat *);

enum tracking {
	UNTRACKED,
	TRACKED,
	TRACKED_AS_IS, /* and not changed since git last looked */
};

/* What the index of the nearest checkout above says of the file. */
enum tracking git_tracking(const struct node *);
/* The same for a small text, by its hash instead of its time. This runs git. */
bool git_has_content(const struct node *);
