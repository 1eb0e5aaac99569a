/* Telling package managers and other clients what yours know. */
#pragma once

#include "runner/plan/plan.h"

/* Call it after plan_allowed(): a file that you allow needs no copy. */
void plan_clients(struct plan *);
