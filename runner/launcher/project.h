/* Which project a launch is for. */
#pragma once

#include "runner/plan/plan.h"

/* Sets the plan's project. Where there is no grant, offers one, or dies. */
void project_choose(struct plan *);
