/*
 * The hosts that Claude tries by itself, and does without. Refusing those is no
 * news, but the proxy cannot tell its tries from a command's, so they are
 * counted.
 */
#pragma once

#include "runner/plan/plan.h"

void plan_own_tries(struct plan *);
/* Whether this try at HOST:PORT is one of them. `seen' keeps the count. */
bool is_own_try(const struct plan *, struct strings *seen, const char *target);
