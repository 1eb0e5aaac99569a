/*
 * The contents that you have accepted at each guarded path of a project. They
 * are plain files in the state folder, and are compared byte for byte. One of a
 * path's contents is the current one: what you had there last.
 */
#pragma once

#include <sys/types.h>

#include "base/text.h"

#define AUTO_CONTENT __attribute__((cleanup(content_free)))
#define CONTENT_MAX ((size_t)16 << 20)

/* Each is the letter with which the name of a stored content ends. */
enum content_kind {
	CONTENT_NONE = 0, /* there is none, or it cannot be read */
	CONTENT_FILE = 'f',
	CONTENT_PROGRAM = 'x', /* a file that its owner may run */
	CONTENT_LINK = 'l',
};

struct content {
	enum content_kind kind;
	char *data; /* with a NUL after it */
	size_t length;
	mode_t audience; /* S_IRWXG and S_IRWXO, if those have any access */
};

bool content_same(const struct content *, const struct content *);
/* The audience of a file with this mode. */
mode_t audience_of(mode_t);
/* NULL unless it is a file with no NUL in it. */
const char *content_text(const struct content *);
void content_free(struct content *);

/* Paths are absolute, and lie in the project. */

/* Also makes it the current one. -1 with errno. */
int accepted_add(const char *project, const char *path, const struct content *);
/*
 * Whether the content was accepted at this path, or under the same name nearer
 * to the top. The latter covers the copies of your own files in a worktree or a
 * clone inside the project.
 */
bool accepted_has(
    const char *project, const char *path, const struct content *);
struct content accepted_current(const char *project, const char *path);
/* For a file that you have removed. What was accepted there stays so. */
void accepted_clear_current(const char *project, const char *path);
/* Adds the paths that have a current content. */
void accepted_paths(const char *project, struct strings *);

/* Where all that is stored for the project lies. */
NEVER_NULL char *accepted_folder(const char *project);
