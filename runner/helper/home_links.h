/* The links that runner/plan/home_links.h describes. */
#pragma once

#include "channel/request.h"

/* Before the store is filled: clears old links away. */
void home_links_clear(const struct request *);
/* And after. They count as in use until this process ends. */
void home_links_make(const struct request *);
