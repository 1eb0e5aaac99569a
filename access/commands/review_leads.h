/*
 * A link or a git setting can have your tools run files that were never
 * guarded.
 */
#pragma once

#include "access/commands/review.h"

/*
 * Adds those files to the proposal's diff, so that they are not accepted
 * unseen.
 */
void proposal_leads(const struct proposal *, struct strings *lines);
