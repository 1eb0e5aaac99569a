/*
 * Running git as you. It never sees a project's repository, whose config a
 * session may have written: only an empty one of ours, with files lent to it.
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
 * In the format of the repository in `common', which may be NULL. The system's
 * git may be too old for its kind of refs, so ask for those only if needed.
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
