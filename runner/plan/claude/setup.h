/* Giving a session your Claude set-up. */
#pragma once

#include <jansson.h>

#include "runner/plan/plan.h"

/*
 * Moves keys and the like from your settings to the environment. Returns the
 * rest of your settings, for plan_claude_setup(). The caller releases them.
 */
NEVER_NULL json_t *plan_claude_variables(struct plan *);
/* Returns what it gives as ~/.claude.json, which the caller releases. */
NEVER_NULL json_t *plan_claude_setup(struct plan *, json_t *settings);
