/*
 * Where a connection goes. The allowlist judges the very text that is dialled.
 */
#pragma once

#include "base/text.h"

#define HOST_MAX 253

/* The host is in lower case with no final dot, or is an address_text(). */
struct target {
	char host[HOST_MAX + 1];
	uint16_t port;
};

struct url {
	bool tls;
	struct target target;
	const char *path; /* the rest of the text; may be "" or start at "?" */
};

/* From 1 to 65535. */
bool port_parse(const char *, uint16_t *);
/* HOST or HOST:PORT. `usual' stands in for a missing port, and may be 0. */
bool target_parse(const char *, uint16_t usual, struct target *);
/* http or https, with no user name. */
bool url_parse(const char *, struct url *);

bool target_equal(const struct target *, const struct target *);
bool target_is_loopback(const struct target *);
/* Port 80 or 443: what a rule without a port allows. */
bool target_is_web(const struct target *);
/* HOST:PORT. */
NEVER_NULL char *target_text(const struct target *);
/* The word after --network-allow that would allow it. */
NEVER_NULL char *target_rule(const struct target *);
