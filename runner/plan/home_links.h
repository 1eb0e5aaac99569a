/*
 * Tools look for their dot files under $HOME, so those that are allowed are
 * linked into the session's home. A second mount would have none of the pins.
 * The links stay until the last session that has any is over.
 */
#pragma once

#include "runner/plan/plan.h"

/* Does nothing unless `named' is a dot file of your home, or lies in one. */
void plan_home_link(struct plan *, const char *named, const char *real);
void plan_home_links(struct plan *);
