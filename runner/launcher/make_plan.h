/* Calling each feature to fill in its part of the plan. */
#pragma once

#include "runner/plan/plan.h"

/* Fills in all that follows from the options, the walls and the project. */
void plan_launch(struct plan *);
