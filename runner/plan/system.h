/* The part of the view that is the host's system. */
#pragma once

#include "runner/plan/plan.h"

void plan_system(struct plan *);
/*
 * Java and ssh take the home from the user database, and not from HOME. This
 * gives the view a database that names the session's.
 */
void plan_passwd(struct plan *);
/* The session's line in it, on Linux. */
NEVER_NULL char *passwd_entry(const struct plan *);
