/* Printing a plan, for --dry-run. */
#pragma once

#include "runner/plan/plan.h"

void plan_describe(const struct plan *);
