/* What the proxy says for itself, as whole HTTP responses. */
#pragma once

#include "network/route.h"

#define TUNNEL_OPEN "HTTP/1.1 200 Connection established\r\n\r\n"

NEVER_NULL char *answer_verdict(enum routing, const struct target *);
NEVER_NULL char *answer_local(const struct target *, const char *address);
NEVER_NULL char *answer_unreachable(const struct target *, const char *reason);
NEVER_NULL char *answer_malformed(const char *fault);
