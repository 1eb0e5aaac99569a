/*
 * The runner's records in the local directory of macOS, by way of dscl. The
 * caller passes a function that runs commands, so this can be tested without a
 * Mac.
 */
#pragma once

#include <stdbool.h>

#include "base/text.h"

/* Gives the exit status. With `output', the command only reads. */
typedef int directory_fn(const char *const *argv, char **output);

struct account {
	const char *name, *home;
	const char *comment; /* it says whose runner this is */
	unsigned id;	     /* of the user, and of its group */
};

enum removal {
	REMOVED,
	REMOVAL_REFUSED, /* macOS wants consent on the screen */
	REMOVAL_FAILED
};

/* A number for a role account that no user or group has, or else 0. */
unsigned directory_free_id(directory_fn *);
/* The text of /Users/NAME or /Groups/NAME. NULL if there is none. */
char *directory_read(directory_fn *, const char *kind, const char *name);

/* Whether directory_create() would leave the user's record as it is. */
bool directory_settled(directory_fn *, const struct account *);
/* Writes only what differs, so it also resumes and repairs. */
bool directory_create(directory_fn *, const struct account *);
enum removal directory_delete(directory_fn *, const char *name);
