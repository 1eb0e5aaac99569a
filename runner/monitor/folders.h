/* Opening one more folder to a running session, as --allow does at a launch. */
#pragma once

#include "runner/monitor/running.h"

/* claude-safe-allow has checked the path. False, having said why, if it fails.
 */
bool folder_open(struct running *, const char *path, enum grant_kind);
