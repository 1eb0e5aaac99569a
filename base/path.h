/* Paths as text. Nothing here touches the disk. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* If one argument is empty, the result is the other. */
NEVER_NULL char *path_join(const char *dir, const char *name);
/* The same, but an absolute path stays as it is. */
NEVER_NULL char *path_from(const char *dir, const char *path);
/* "/" for "/x" and "/"; "" for "x". */
NEVER_NULL char *path_parent(const char *);
NEVER_NULL const char *path_name(const char *);

/* What is left of `path' below `dir': "" for `dir' itself, NULL if outside. */
const char *path_within(const char *path, const char *dir);
bool path_within_any(const char *path, const char *const *folders);
/* Whether `path' is within `dir', and is not `dir' itself. */
bool path_below(const char *path, const char *dir);
/* Whether either path is within the other. */
bool paths_overlap(const char *, const char *);
/* What follows "~/", "$HOME/" or "${HOME}/"; NULL if it starts otherwise. */
const char *path_in_home(const char *);

/*
 * Folds a path to lower case, as a filesystem that ignores case does. Only
 * letters that fold to ASCII change, which includes a few such as the Kelvin
 * sign.
 */
NEVER_NULL char *path_fold(const char *);
