/*
 * git rewrites a repository's config for everyday things, such as a new
 * branch's upstream. So in a view, the config is covered by a link to a copy
 * beside it, which your git never reads.
 */
#pragma once

#include <sys/types.h>

#include <stdbool.h>

struct git_copy {
	char *folder;
	char *base;   /* your config, as of the last update */
	char *newer;  /* your config now, if it has changed; or NULL */
	char *origin; /* what the session's changes are measured against */
	mode_t mode;
};

/*
 * Makes the copy, or brings your changes into it. `shared' tells that another
 * session is using it already.
 */
void git_copy_update(struct git_copy *, bool shared);
/* Keeps what is only bookkeeping, and holds the rest for a review. */
void git_copy_end(const struct git_copy *, bool last);
