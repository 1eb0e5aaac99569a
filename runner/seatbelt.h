/*
 * macOS's sandbox profile, as lines of text. Nothing here needs a Mac, and no
 * Mac has read the result yet.
 *
 * For one operation the last rule that matches wins, but a rule that names an
 * operation beats any that covers it with a star. A rule without a filter
 * matches everything. All of these die on a path that no profile can hold.
 */
#pragma once

#include "access/sweep.h"
#include "runner/plan.h"

/* Only this session's profile allows the Mach name that ends in its mark. */
#define SEATBELT_MARK "claude-safe.session."

/* Sets SET_PROFILE from the finished plan. */
void plan_seatbelt(struct plan *);
/* The profile, and after it what holds the files that the launch has found. */
NEVER_NULL char *seatbelt_pinned(const char *, const struct strings pins[PINS]);

/* The parts. */

/* All that is allowed. It takes the parameters FD0, FD1 and FD2: paths. */
void seatbelt_allow(struct strings *lines, const struct plan *);
/* The deny list as patterns, in a tree but not in the grants within it. */
void seatbelt_deny(struct strings *lines, const struct policy *,
    const char *home, const char *tree, const struct strings *grants);
/* (KIND "VALUE") */
NEVER_NULL char *seatbelt_filter(const char *kind, const char *value);
