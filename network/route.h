/* Decides what becomes of a request. Nothing here touches the network. */
#pragma once

#include "network/address.h"
#include "network/http.h"
#include "network/settings.h"

struct route {
	struct target target;
	bool tls;    /* the proxy speaks TLS to it */
	bool chosen; /* by the user, not by the session: any address will do */
};

enum routing {
	ROUTE_OPEN,
	ROUTE_UNLISTED, /* the target is not allowed */
	ROUTE_NO_PASS,
	ROUTE_NO_API,
	ROUTE_UNSAFE /* a request that might bring a key back */
};

enum routing route_find(
    const struct proxy_config *, const struct head *, struct route *);
bool route_equal(const struct route *, const struct route *);
/* The head to send on, with the real key if this is the way to the API. */
NEVER_NULL char *route_head(
    const struct proxy_config *, const struct head *, const struct route *);

/* Whether the route goes through your company's proxy. */
bool route_is_indirect(const struct proxy_config *, const struct route *);
/* Whether the route may end at this address. `own' lists this machine's. */
bool route_may_reach(const struct proxy_config *, const struct route *,
    const struct address *, const struct address *own, size_t own_count);
