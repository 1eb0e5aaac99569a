/* The settings that overrule yours and the project's. */
#pragma once

#include <jansson.h>

#include "runner/plan/plan.h"

/* The "env" of a site's managed settings, which the caller releases. */
json_t *site_variables(void);
/* For --current-user: makes Claude's arguments turn on its Bash sandbox. */
void add_bash_sandbox(struct strings *argv);

void plan_claude_policy(struct plan *);
