/* Having the session's git ask for errands: see channel/errand.h. */
#pragma once

#include "runner/plan/plan.h"

/* The two texts of the plan's signing_file. */
#define GIT_SIGNING "[commit]\n\tgpgsign = true\n"
#define GIT_NOT_SIGNING "[commit]\n\tgpgsign = false\n"

/* Whether it is reached over ssh or HTTP, and not by a path or a helper. */
bool git_url_needs_login(const char *url);

/*
 * Adds pairs for the session's environment, which overrule all else. They hold
 * only in the plan's repository.
 */
void git_plan_errands(struct plan *, struct strings *overruling);
/* Adds pairs with which git uses a token that gh would use. */
void git_use_tokens(const struct plan *, struct strings *settings);
