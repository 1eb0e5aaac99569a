/* Read-only grants that the launcher makes for itself. */
#pragma once

#include "base/text.h"

/*
 * Lets the runner read programs that lie below a folder of yours. Each path
 * that needs one gets a GRANT_TOOL, and paths that are gone lose theirs. It
 * also renews the sibling denies. False, having said why, if it fails.
 */
bool grant_tools(const struct strings *paths);
