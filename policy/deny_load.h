/* Reading the deny lists from disk. */
#pragma once

#include "policy/deny.h"

/* A team list: its URL may hold a password, so only `shown' is printed. */
struct team_list {
	const char *url, *shown;
	const char *copy; /* the last good one, in the state folder */
};

struct policy_sources {
	const char *project; /* resolved, or NULL */
	const char *root;    /* where /x is ambiguous, if not the project */
	const char *conf;    /* in place of your list */
	bool portable;	     /* neither the system's list nor yours */
	/* The text of a team list, or NULL to use the last good copy. */
	char *(*fetch)(const struct team_list *, size_t *length);
};

NEVER_NULL struct policy *policy_load_from(const struct policy_sources *);
