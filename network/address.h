/* IP addresses, and which of them lead back to this machine. */
#pragma once

#include <sys/socket.h>

#include "base/text.h"

/* IPv4 is held in its IPv6 form, ::ffff:a.b.c.d, so each has one spelling. */
struct address {
	uint8_t bytes[16];
};

/* IPv6 may be in brackets. */
bool address_parse(const char *, struct address *);
bool address_of_socket(const struct sockaddr *, struct address *);
/* As in a URL: IPv6 in brackets. */
NEVER_NULL char *address_text(const struct address *);

/* `range' is ADDRESS or ADDRESS/BITS. Anything else holds nothing. */
bool address_within(const struct address *, const char *range);
bool address_is_loopback(const struct address *);
/*
 * Whether the address is loopback, link-local, multicast, a cloud's metadata
 * service, or one of `own'. An allowed name may lead there only if the address
 * is allowed as well.
 */
bool address_is_local(
    const struct address *, const struct address *own, size_t own_count);
