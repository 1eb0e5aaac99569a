/* Which project a launch is for. */
#pragma once

#include "runner/plan/plan.h"

/* Sets the plan's project. Where there is no grant, offers one, or dies. */
void project_choose(struct plan *);
/*
 * The nearest grant at or above the current folder, or else its checkout, or
 * else the folder. Only a grant fills in `granted', which may be NULL.
 */
NEVER_NULL char *project_here(struct grant *granted);
