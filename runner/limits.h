/* A session's resource limits: yours, as the options change them. */
#pragma once

#include "runner/plan.h"

/* Call it before any walk, which raises a limit of this process. */
void plan_limits(struct plan *);

void limits_describe(const struct request *);

/* For init. sudo has put its own limits in the place of yours. */
void limits_apply(const struct request *);
