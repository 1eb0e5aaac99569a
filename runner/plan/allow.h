/* --allow, --ro-allow, and the paths of profiles. */
#pragma once

#include "runner/plan/plan.h"

/* After the other parts, to which these paths are no project. */
void plan_allowed(struct plan *);

/* At launch: makes what a session must not be the one to make. */
void allowed_prepare(const struct plan *);
