/* Building a seccomp filter. Any failure is fatal. */
#pragma once

#include <seccomp.h>
#include <stddef.h>

/* Checks, and gives back, the result of a libseccomp call. */
int filter_must(int result);

/* `usual' is the action for a call that no rule names. */
scmp_filter_ctx filter_new(uint32_t usual);
void filter_calls(scmp_filter_ctx, uint32_t action, const int *, size_t count);
/*
 * Adds a rule on a 32-bit argument. The kernel ignores the upper half of the
 * register, so the rule must too.
 */
void filter_call_if(scmp_filter_ctx, uint32_t action, int call,
    unsigned argument, uint32_t mask, uint32_t value);
