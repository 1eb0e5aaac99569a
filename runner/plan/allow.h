/* --allow, --ro-allow, and the paths of profiles. */
#pragma once

#include "runner/plan/plan.h"

/* Call it after the other features, which must not take these for projects. */
void plan_allowed(struct plan *);

/*
 * Makes our configuration folder if an allowed path holds it, so that the
 * session cannot be the one to make it.
 */
void allowed_prepare(const struct plan *);
