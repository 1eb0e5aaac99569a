/* The session's way to ask for errands: see channel/errand.h. */
#pragma once

#include "runner/plan/plan.h"

/* Call it once the session has its PATH. */
void plan_errands(struct plan *);
/* Where the session finds a file that lies among our helpers. */
NEVER_NULL char *errand_shim(const struct plan *, const char *name);
