/* Giving a session your Claude set-up. */
#pragma once

#include "runner/plan/plan.h"

/* Moves keys and the like from your settings to the environment. */
void plan_claude_variables(struct plan *);
void plan_claude_setup(struct plan *);
