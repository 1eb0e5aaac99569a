/* A new file of yours, made under a spare name, to take a node's place. */
#pragma once

#include "access/acl/rights.h"
#include "access/walk/node.h"

#define DRAFT_PREFIX ".claude-safe-new."
#define AUTO_DRAFT __attribute__((cleanup(draft_end)))
#define NO_DRAFT         \
	{                \
		.fd = -1 \
	}

struct draft {
	const struct node *folder;
	char *name;
	int fd; /* open for writing, unless it is a link */
};

/* These fail with errno. The runner never has more than the wish gives it. */
int draft_file(struct draft *, const struct node *folder, mode_t, struct wish);
int draft_link(struct draft *, const struct node *folder, const char *target);
/*
 * Gives it that name. Unless `old' is NULL, it replaces that very file only,
 * and fails with ENOENT if another has come.
 */
int draft_place(struct draft *, const char *name, const struct stat *old);
/* Removes the spare name, and whatever has it by now. */
void draft_end(struct draft *);
