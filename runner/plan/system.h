/* The part of the view that is the host's system. */
#pragma once

#include "runner/plan/plan.h"

void plan_system(struct plan *);
