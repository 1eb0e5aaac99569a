/*
 * Patterns as regular expressions, in the few forms that POSIX and Seatbelt
 * read alike. Paths are bytes.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* Matches this text alone. */
NEVER_NULL char *regex_quote(const char *);
/* Matches what glob_path() does. It has no anchors. */
NEVER_NULL char *glob_regex(const char *pattern, bool any_depth);
