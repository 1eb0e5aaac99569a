/* What the runner really has, read from the disk. */
#pragma once

#include <jansson.h>

#include "base/memory.h"

/*
 * One object for each grant, deny and traverse-only folder at, above or below
 * the path, sorted: see claude-safe-access-status(1).
 */
NEVER_NULL json_t *status_list(const char *path);

/* What the runner may do at one path, and what decides it. */
NEVER_NULL json_t *status_why(const char *path);
