/* A session's resource limits: yours, as the options change them. */
#pragma once

#include "runner/plan/plan.h"

/* Call it before any walk, which raises a limit of this process. */
void plan_limits(struct plan *);

void limits_describe(const struct request *);
