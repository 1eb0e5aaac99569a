/* libSystem has these, and WebKit and Chromium use them; the SDK omits them. */
#pragma once

#include <sys/types.h>

#include <stdint.h>

#define SANDBOX_FILTER_GLOBAL_NAME 2

extern const int SANDBOX_CHECK_NO_REPORT;

/* 0 if the process may, 1 if it may not, or -1. */
int sandbox_check(pid_t, const char *operation, int filter, ...);
int sandbox_init_with_parameters(const char *profile, uint64_t flags,
    const char *const *parameters, char **error);
