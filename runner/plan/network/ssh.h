/* Letting ssh in a session go through the proxy. */
#pragma once

#include "runner/plan/plan.h"

void plan_ssh(struct plan *);
