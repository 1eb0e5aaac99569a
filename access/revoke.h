/* Taking every trace of a grant back. */
#pragma once

#include "access/judge.h"

/* These return false, having said why, if they could not finish. */
bool revoke_path(const char *path, bool dry);
/* Also finds entries on files that have been moved out of their grant. */
bool revoke_all(bool dry);
/* Clears the tree of a loan that is marked as over. Hold the tree's lock. */
bool revoke_loan(struct judge *, const struct grant *);
