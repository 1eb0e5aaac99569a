/* Showing how one content differs from another. */
#pragma once

#include "policy/accepted.h"

/* Adds the lines of a unified diff, which are safe to print as they are. */
void diff_lines(const char *name, const struct content *before,
    const struct content *after, struct strings *lines);
