/* The certificate authorities that you trust, for every client in a session. */
#pragma once

#include "runner/plan/plan.h"

/* Takes those that your variables name, and those in these files. */
void plan_authorities(struct plan *, const struct strings *files);
