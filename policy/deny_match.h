/* Building a policy from rules that are already parsed. */
#pragma once

#include "policy/deny.h"

/* `project' may be NULL. */
NEVER_NULL struct policy *policy_new(const char *home, const char *project);

/*
 * Copies the rule. The rules of one list must be added together, in order.
 * `also', unless NULL, is a second pattern for it, from the root.
 */
void policy_add(struct policy *, const struct rule *, const char *also);
