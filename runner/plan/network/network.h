/* The network wall, as a part of the plan. */
#pragma once

#include "runner/plan/plan.h"

void plan_network(struct plan *);
/*
 * The part of that which a root shell needs too. It allows the needed hosts and
 * those of the options, and adds Claude's loopback ports to `forwarded'.
 */
void plan_proxy(struct plan *, struct strings *forwarded);
void plan_describe_network(const struct plan *);
