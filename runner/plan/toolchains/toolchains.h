/* Showing a session the programs on your PATH. */
#pragma once

#include "runner/plan/plan.h"

void plan_toolchains(struct plan *);
