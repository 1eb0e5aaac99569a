/* Merges deny lists, for programs in which a "!" cancels any rule above it. */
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

/* Keeps only the last of equal items, since the last rule decides. */
void drop_repeats(struct strings *);
