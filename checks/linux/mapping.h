/* What it takes to map the runner's ids in a user namespace of yours. */
#pragma once

#include <stdbool.h>

/* False for root, who can change a file's owner without a user namespace. */
bool needs_mapping(void);
bool have_uidmap(void);
/* Whether the runner's uid and gid are among your subordinate ids. */
bool runner_in_range(void);
