/* Read-only grants that the launcher makes for itself. */
#pragma once

#include "base/text.h"

/*
 * Makes programs readable that lie behind a folder of yours: each path that
 * needs it gets a GRANT_TOOL, and those that are gone lose theirs. It is cheap
 * when nothing is new. This renews the shields as well.
 */
bool grant_tools(const struct strings *paths);
