/* The client certificate with which Claude proves itself to a gateway. */
#pragma once

#include "runner/plan/plan.h"

void plan_identity(struct plan *);
