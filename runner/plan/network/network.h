/* The network wall, as a part of the plan. */
#pragma once

#include "runner/plan/plan.h"

void plan_network(struct plan *);
void plan_describe_network(const struct plan *);
