/* Patterns as in gitignore(5), without regard to ASCII case. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

#define GLOB_MAX_NAMES 64
#define GLOB_SPECIAL "*?[]\\"

/* NULL, or what is wrong with this part of a pattern, between two slashes. */
const char *glob_check(const char *part);
/* The "]" that closes the class at this "[", or NULL. */
const char *glob_class_end(const char *);
/* The pattern that matches this path alone. */
NEVER_NULL char *glob_quote(const char *path);
/* The leading names that hold no wildcard, as a path; `*rest' follows them. */
NEVER_NULL char *glob_fixed(const char *pattern, const char **rest);

/* Matches one name. Both arguments end at a slash or a NUL. */
bool glob_name(const char *part, const char *name);
/* Matches a relative path or, with `any_depth', any tail of it. */
bool glob_path(const char *pattern, const char *path, bool any_depth);
/* False only if no name can match the last part of both patterns. */
bool glob_may_overlap(const char *, const char *);

/* Plain text that every match holds, which is quicker to look for. */
struct clue {
	const char *text;
	size_t length;
};

struct clue glob_clue(const char *pattern);
bool glob_has_clue(const char *path, struct clue);
