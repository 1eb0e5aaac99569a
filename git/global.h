/* Your global settings, as git would see them in one repository. */
#pragma once

#include "base/text.h"

/*
 * Returns the pairs that errands need. `local' has the repository's own. git
 * would have to be run there to try the conditions of includes, so we try them.
 */
struct strings git_global_for_errands(
    const char *repository, const struct strings *local);
