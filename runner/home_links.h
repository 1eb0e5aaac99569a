/*
 * Tools look for their dot files under $HOME, so those that are allowed are
 * linked into the session's home. A second mount would have none of the pins.
 * The links stay until the last session that has any is over.
 */
#pragma once

#include "channel/request.h"

struct plan;

/* Does nothing unless `named' is a dot file of your home, or lies in one. */
void plan_home_link(struct plan *, const char *named, const char *real);
void plan_home_links(struct plan *);

/* For the session helper, before it fills the store: clears old links away. */
void home_links_clear(const struct request *);
/* And after. They count as in use until this process ends. */
void home_links_make(const struct request *);
