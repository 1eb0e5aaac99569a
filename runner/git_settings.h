/* The session's global git configuration: yours, less all that is secret. */
#pragma once

#include "runner/plan.h"

/* In the session's home. It starts as a copy of your own. */
#define GIT_IGNORE_FILE ".config/git/ignore"

void plan_git_settings(struct plan *);
