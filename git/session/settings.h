/* The session's global git configuration: yours, less all that is secret. */
#pragma once

#include "runner/plan/plan.h"

/* In the session's home. They start as copies of your own. */
#define GIT_IGNORE_FILE ".config/git/ignore"
#define GIT_ATTRIBUTES_FILE ".config/git/attributes"
/* The filter that keeps a stand-in out of the index. */
#define GIT_STAND_IN_FILTER "stand-in"

void plan_git_settings(struct plan *);
