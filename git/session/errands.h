/* Having the session's git ask for errands: see channel/errand.h. */
#pragma once

#include "runner/plan/plan.h"

/* Whether it is reached over ssh or HTTP, and not by a path or a helper. */
bool git_url_needs_login(const char *url);

/*
 * Adds pairs for the session's global config, and for its environment, which
 * overrule all else. They hold only in the plan's repository.
 */
void git_plan_errands(
    struct plan *, struct strings *defaults, struct strings *overruling);
/* The text for the plan's switch_file. */
NEVER_NULL char *git_switches(const bool allowed[ERRANDS]);
/* Adds pairs with which git uses a token that gh would use. */
void git_use_tokens(const struct plan *, struct strings *settings);
