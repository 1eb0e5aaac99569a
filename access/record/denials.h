/* A set of denied files, looked up by path or by inode. */
#pragma once

#include <sys/types.h>

#include "base/table.h"
#include "base/text.h"

/* A denial follows the file through renames, and also stays with the path. */
struct denial {
	char *path;
	char *identity; /* see node_identity(); "" if nothing was there */
	char *rule;	/* see denial_cause() */
	bool named;	/* this is the path that was restricted */
	char *made;	/* NULL, or the node_version() that a session wrote */
};

struct denials {
	struct denial *items;
	size_t count;
	struct table by_path; /* to the index, plus one */
	struct table by_identity;
	struct table inodes;
};

const struct denial *denial_at(const struct denials *, const char *path);
const struct denial *denial_of(const struct denials *, const char *identity);
/* A cheap first look: false if no denial is of a file with this inode. */
bool denials_have_inode(const struct denials *, ino_t);
/* Adds or replaces one. A path that was restricted by name stays so. */
void denials_put(struct denials *, const struct denial *);
void denials_put_all(struct denials *, const struct denials *);
void denials_keep(struct denials *,
    bool (*)(const struct denial *, const void *), const void *);
void denials_free(struct denials *);
