/* Letting --resume and --continue find the conversations of plain `claude'. */
#pragma once

#include "runner/plan/plan.h"

/* Asks about those that are new, and lists in the plan all that may be copied.
 */
void move_in_choose(struct plan *);
/* Hands them to the session helper, which makes the copies. */
int move_in_send(const struct plan *, int channel);
