/* Which of your variables a session gets. */
#pragma once

#include <stdbool.h>

#include "runner/plan/plan.h"

/* From NAME=VALUE. */
NEVER_NULL char *variable_name(const char *);

/* It leads to an agent that acts as you. No option lets these through. */
bool variable_is_agent(const char *name);
/* It is among those that a session can get without --pass-env. */
bool variable_is_listed(const char *name);
/* The same, but a cloud's only if Claude is set to use that cloud. */
bool variable_is_allowed(const char *name);

void plan_environment(struct plan *);
