/* The steps that watch a folder, and visit what is in it. */
#pragma once

#include "access/reconcile/visit.h"

/* Each job has one of these. They differ in which closed folders they open. */
void descend(struct visit *);
void descend_handing_back(struct visit *);
void descend_ancestor(struct visit *);
void descend_for_strays(struct visit *);
void descend_without_account(struct visit *);

/*
 * Ends the visit at a grant. Of another filesystem or a btrfs subvolume, only
 * the top is visited, since it may have a sibling deny.
 */
void leave_grants_alone(struct visit *);
/* visit_goals(), also through a closed folder that has been handed back. */
void force_way_to_goals(struct visit *);
