/*
 * Forgetting what is kept under a revoked project's path, so that another
 * repository at that path does not inherit it.
 */
#pragma once

#include "access/record/record.h"

/*
 * Says what it forgets, and what it cannot. A project that stays granted inside
 * keeps its own.
 */
void forget_project(const struct record *, const char *path, bool dry);
