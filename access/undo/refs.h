/* The branches, tags and stashes of a project's repository, from its saves. */
#pragma once

#include <jansson.h>

#include "access/undo/backup.h"

/* Chooses a version of each path. Without `pick', it is that of the save. */
struct moment {
	uint32_t save;
	const struct version *(*pick)(struct history, const void *);
	const void *context;
};

/*
 * An object with each ref's name and value. `repository' is NULL unless it lies
 * outside the project. A reftable is not read.
 */
NEVER_NULL json_t *refs_at(
    const struct backup *, const char *repository, struct moment);
/* Adds a line for each ref that differs. Returns how many are gone. */
size_t refs_compare(json_t *old, json_t *new, struct strings *lines);
/* Adds a line for each that differed when `left', and still does `now'. */
void refs_not_back(
    json_t *old, json_t *left, json_t *now, struct strings *lines);

struct commits {
	size_t all;
	size_t bare; /* of those, the ones with no signature */
};

/* The commits that sessions added to the branches. This runs git. */
struct commits commits_made(const struct backup *, const char *repository,
    struct range, json_t *old, json_t *new);

/* Whether a version of packed-refs, which may be NULL, names the ref. */
bool packed_has(const struct backup *, const struct version *, const char *ref);
/* The first line of a small file of git's, or NULL. */
char *git_line(const struct backup *, const struct version *);
