/*
 * Running git as you. It never sees a project's repository, whose config a
 * session may have written. It gets an empty one of ours, with links to the
 * files that it needs.
 */
#pragma once

#include "base/text.h"

#define AUTO_SCRATCH __attribute__((cleanup(scratch_remove)))

struct scratch {
	char *path;
	int fd;
	bool failed; /* a step has warned of a failure, so git is not run */
};

/*
 * Makes a repository in the format of the one in `common', which may be NULL.
 * The system's git may be too old for that one's ref storage, so set
 * `with_refs' only if refs are needed.
 */
struct scratch scratch_make(const char *common, bool with_refs);
void scratch_remove(struct scratch *);

void scratch_put(struct scratch *, const char *name, const void *, size_t);
/* Puts a link to the folder's file or folder in place of our own. */
void scratch_borrow(struct scratch *, const char *folder, const char *name);

/*
 * `input' names a file that was put there. `output' gains the words that git
 * ends with a NUL. Either may be NULL.
 */
bool scratch_git(const struct scratch *, const char *const *arguments,
    const char *input, struct strings *output);
