/* Building a seccomp filter. Any failure is fatal. */
#pragma once

#include <seccomp.h>
#include <stddef.h>

/* Checks, and gives back, the result of a libseccomp call. */
int filter_must(int result);

/* `usual' is the action for a call that no rule names. */
scmp_filter_ctx filter_new(uint32_t usual);
void filter_calls(scmp_filter_ctx, uint32_t action, const int *, size_t count);
/* For an argument of 32 bits: the kernel ignores the upper half, so we must. */
void filter_call_if(scmp_filter_ctx, uint32_t action, int call,
    unsigned argument, uint32_t mask, uint32_t value);
