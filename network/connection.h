/* One client of the proxy, from its first byte to its last. Never blocks. */
#pragma once

#include "network/control.h"
#include "network/dial.h"

#define CONNECTION_SOCKETS DIAL_SOCKETS

struct connection;

/* Each takes over its sockets. A client that speaks to the proxy: */
NEVER_NULL struct connection *connection_serve(
    const struct control *, int client);
/* one that is joined to a port on this machine's loopback: */
NEVER_NULL struct connection *connection_forward(
    const struct control *, int client, uint16_t port);
/* and one that is joined to a socket. */
NEVER_NULL struct connection *connection_join(
    const struct control *, int client, int server);

/* As dial_watch(). */
size_t connection_watch(
    const struct connection *, struct pollfd *, int64_t *deadline);
/* Does what can be done now. False when it is over. */
bool connection_step(struct connection *, const struct pollfd *, size_t count);
/* When it will be dropped for keeping us waiting, or NEVER. */
int64_t connection_expiry(const struct connection *);
void connection_free(struct connection *);
