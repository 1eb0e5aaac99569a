/* The deny list in a Seatbelt profile. */
#pragma once

#include "base/text.h"
#include "policy/deny.h"

/* The deny list as patterns, in a tree but not in the grants within it. */
void seatbelt_deny(struct strings *lines, const struct policy *,
    const char *home, const char *tree, const struct strings *grants);
