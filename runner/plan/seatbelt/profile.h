/*
 * macOS's sandbox profile, as lines of text. Nothing here needs a Mac, and no
 * Mac has read the result yet.
 *
 * For one operation the last rule that matches wins, but a rule that names an
 * operation beats any that covers it with a star. A rule without a filter
 * matches everything. All of these die on a path that no profile can hold.
 */
#pragma once

#include "channel/pin.h"
#include "runner/plan/plan.h"

/* Sets SET_PROFILE from the finished plan. */
void plan_seatbelt(struct plan *);
/* The profile, and after it what holds the files that the launch has found. */
NEVER_NULL char *seatbelt_pinned(const char *, const struct strings pins[PINS]);

/* All that is allowed. It takes the parameters FD0, FD1 and FD2: paths. */
void seatbelt_allow(struct strings *lines, const struct plan *);
