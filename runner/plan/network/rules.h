/* The allowlist that follows from the options. */
#pragma once

#include "runner/plan/plan.h"

/*
 * Adds the rules as the proxy takes them, and the names of the files that held
 * some. Gives NULL, or a message to free.
 */
char *rules_from_options(const struct plan *, const struct options *,
    struct strings *rules, struct strings *files);
