/* Several lists as one, for programs in which a "!" cancels any rule above. */
#pragma once

#include "base/text.h"
#include "policy/deny.h"

/*
 * The RULE_DENY rules, then NULL; free the array. An exception is left out if
 * it might cancel another list's rule, or one of the patterns in `above'.
 */
NEVER_NULL const struct rule **merge_lists(
    const struct policy *, const struct strings *above);

bool rule_is_relative(const struct rule *);

/* Of equal items keeps the last, which is the one that decides. */
void drop_repeats(struct strings *);
