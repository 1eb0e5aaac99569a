/* The browsers that tests drive. */
#pragma once

#include "runner/plan/plan.h"

void plan_browsers(struct plan *);
