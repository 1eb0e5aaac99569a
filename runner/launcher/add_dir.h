#pragma once

#include "runner/plan/plan.h"

/* Offers to allow each folder of Claude's --add-dir that a session lacks. */
void offer_added_folders(struct plan *);
