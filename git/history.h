/* A denied file that was ever committed can be read from git's objects. */
#pragma once

#include "base/text.h"

#define GIT_HISTORY_COMMITS "2000"

/*
 * Adds the denied names, relative to the project, that HEAD holds or that the
 * newest commits of any branch touch. Returns NULL, or why git could not tell,
 * which the caller frees.
 */
char *git_history_denied(const char *project, struct strings *names);
/* Warns of them, or that git could not tell. */
void git_history_report(const char *project);
