/* The links that runner/plan/home_links.h describes. */
#pragma once

#include "channel/request.h"

/*
 * Removes old links, unless a session uses them. Call it before
 * store_prepare().
 */
void home_links_clear(const struct request *);
/*
 * Call it after store_prepare(). The links are in use until this process ends.
 */
void home_links_make(const struct request *);
