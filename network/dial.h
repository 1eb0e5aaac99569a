/* Outgoing connections, made by libcurl without blocking. */
#pragma once

#include <poll.h>

#include "network/route.h"

/* One socket for the resolver, and one for each attempt to connect. */
#define DIAL_SOCKETS 4
#define NEVER INT64_MAX

enum dial_state {
	DIAL_BUSY,
	DIAL_DONE,
	DIAL_LOCAL, /* the name leads only to addresses that are off limits */
	DIAL_FAILED
};

struct dial;

/* Once, before the proxy is confined. The configuration must stay. */
void dial_prepare(const struct proxy_config *);

NEVER_NULL struct dial *dial_start(
    const struct proxy_config *, const struct route *);
/* Fills in what to wait for, and gives the count. May lower the deadline. */
size_t dial_watch(const struct dial *, struct pollfd *, int64_t *deadline);
enum dial_state dial_step(struct dial *, const struct pollfd *, size_t count);
/* Do not free a busy dial, since libcurl would wait for its resolver. */
void dial_free(struct dial *);

/* After DIAL_LOCAL, the address. After DIAL_FAILED, the reason. */
NEVER_NULL const char *dial_fault(const struct dial *);

/* After DIAL_DONE: a descriptor of the caller's own for the socket, or -1. */
int dial_socket(const struct dial *);
/* With TLS, keep the dial, and use the next two functions for all I/O. */
bool dial_has_tls(const struct dial *);
/* As recv(2) and send(2). After EAGAIN, send the same bytes again. */
ssize_t dial_receive(struct dial *, void *, size_t);
ssize_t dial_send(struct dial *, const void *, size_t);
