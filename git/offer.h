/* Many denied files that git tracks, such as .env.test, hold no secret. */
#pragma once

#include "base/text.h"

/*
 * Of these denied paths, offers to open those that hold just what git has, and
 * so shows anyway. Adds them to `accepted' if you agree.
 */
void git_offer(const char *project, const struct strings *denied,
    struct strings *accepted);
