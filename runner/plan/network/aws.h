/* The AWS profile that you have selected, and none of your others. */
#pragma once

#include "runner/plan/plan.h"

/* Where Bedrock is called, and where the profile signs on. */
void aws_regions(
    const struct plan *, struct strings *regions, struct strings *logins);
void aws_credentials(struct plan *);
