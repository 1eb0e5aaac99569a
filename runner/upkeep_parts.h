/* What upkeep.c lends to upkeep_whole.c. */
#pragma once

#include "runner/upkeep.h"

/* sweep_lock(), with the judge brought up to date. */
int upkeep_lock(struct upkeep *, const char *tree);
/* Has a sweep watch its folders, and tell git's upkeep what it sees. */
void upkeep_follow(struct upkeep *, struct sweep *);
/* Takes over what a finished sweep has left to do. */
void upkeep_keep(struct upkeep *, const struct sweep *);
bool upkeep_has_news(const struct upkeep *);
