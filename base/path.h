/* Paths as text. Nothing here touches the disk. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* An empty side gives the other. */
NEVER_NULL char *path_join(const char *dir, const char *name);
/* "/" for "/x" and "/"; "" for "x". */
NEVER_NULL char *path_parent(const char *);
NEVER_NULL const char *path_name(const char *);

/* What is left of `path' below `dir': "" for `dir' itself, NULL if outside. */
const char *path_within(const char *path, const char *dir);
/* Within, and not `dir' itself. */
bool path_below(const char *path, const char *dir);

/*
 * In lower case, as far as a filesystem that ignores case takes it for ASCII:
 * that includes a few other letters, such as the Kelvin sign.
 */
NEVER_NULL char *path_fold(const char *);
