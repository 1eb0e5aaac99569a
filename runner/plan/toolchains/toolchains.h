/* Exposing the programs on your PATH to a session. */
#pragma once

#include "runner/plan/plan.h"

void plan_toolchains(struct plan *);
