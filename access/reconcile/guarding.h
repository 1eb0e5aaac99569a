/* The steps for a node that your tools might run: see access/guard/guard.h. */
#pragma once

#include "access/reconcile/visit.h"

/* These accept or hold the node. One that is not accepted ends the visit. */
void guard_in_project(struct visit *);
/* A hand-back makes your tools trust a file, even one that has no grant. */
void guard_anywhere(struct visit *);
void guard_runners(struct visit *);
/* Finds how the node is kept if it is accepted, and changes nothing. */
void name_guard(struct visit *);

bool is_guarded(const struct visit *);
