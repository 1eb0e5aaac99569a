/*
 * Our default ACLs override your umask, so they last only while sessions run.
 */
#pragma once

#include "access/judge/judge.h"

/* Hold the tree's lock, and hand the runner's files back first. */
void default_acls_remove(const struct judge *, const char *tree);
