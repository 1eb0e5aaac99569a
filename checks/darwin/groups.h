#pragma once

#include "base/text.h"

/* The runner's groups, but for its own and those that every account is in. */
void runner_other_groups(struct strings *names);
