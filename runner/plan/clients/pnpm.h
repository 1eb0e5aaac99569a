/*
 * pnpm writes its store's path into node_modules, and stops if that changes. So
 * the session's store gets the path of yours, of which it sees nothing.
 */
#pragma once

#include "runner/plan/plan.h"

/* `named' is the store in your settings, or NULL. Adds a line to pnpm's rc. */
void plan_pnpm_store(struct plan *, const char *named, struct strings *rc);
