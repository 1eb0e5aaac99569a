/* Fetching team lists: the one use of libcurl here. */
#pragma once

#include "policy/deny_load.h"

/* For policy_sources.fetch. A failure is a warning, and gives NULL. */
char *team_fetch(const struct team_list *, size_t *length);
/* The same, and the text becomes the last good copy. */
char *team_update(const struct team_list *, size_t *length);
