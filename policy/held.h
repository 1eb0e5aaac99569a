/* The list of what waits for claude-safe-review: one state file for each. */
#pragma once

#include <jansson.h>
#include <time.h>

#include "base/text.h"

#define AUTO_HELD __attribute__((cleanup(held_free)))
#define AUTO_HELD_LIST __attribute__((cleanup(held_list_free)))

enum held_kind {
	HELD_NOT,
	HELD_FILE,    /* it is in its place, and closed to you */
	HELD_ANSWERS, /* the same, but it needs no review: see answers.h */
	HELD_LINK,    /* it has been taken out */
	HELD_REMOVAL, /* a project's deny list is gone */
	HELD_CONFIG,  /* changes to the session's copy of git's config */
};

/* Starts as { 0 }. */
struct held {
	enum held_kind kind;
	char *path, *project;
	char *identity; /* of a file that is in its place, or "" */
	unsigned mode;	/* the mode that it had, if closing changed it */
	bool denied;
	json_t *detail; /* a link's target, or the changes to a config */
	struct timespec listed; /* when it was put on the list */
};

struct held_list {
	struct held *items;
	size_t count;
};

/* -1 with errno. */
int held_put(const struct held *);
/* A config's changes are kept apart from the file itself, hence `config'. */
struct held held_get(const char *path, bool config);
void held_drop(const char *path, bool config);
void held_free(struct held *);

/* What is to be reviewed at or below any of these paths, in order. */
struct held_list held_list(const char *const *paths);
void held_list_free(struct held_list *);

/* The mode that the list has for a file with this identity, or 0. */
unsigned held_mode_of(const char *path, const char *identity);
/* Forgets the files that have been removed from a tree. */
void held_drop_gone(const char *tree);
