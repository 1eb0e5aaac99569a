/* One client of the proxy, from its first byte to its last. Never blocks. */
#pragma once

#include "network/control.h"
#include "network/dial.h"

#define CONNECTION_SOCKETS DIAL_SOCKETS

struct connection;

/* These take over their sockets. This one serves a client of the proxy. */
NEVER_NULL struct connection *connection_serve(
    const struct control *, int client);
/* Joins the client to a port on this machine's loopback. */
NEVER_NULL struct connection *connection_forward(
    const struct control *, int client, uint16_t port);
/* Joins the client to a connected socket. */
NEVER_NULL struct connection *connection_join(
    const struct control *, int client, int server);

/* Fills in what to wait for, as dial_watch() does. */
size_t connection_watch(
    const struct connection *, struct pollfd *, int64_t *deadline);
/* Does what can be done now. False when it is over. */
bool connection_step(struct connection *, const struct pollfd *, size_t count);
/* When it will be dropped for keeping us waiting, or NEVER. */
int64_t connection_expiry(const struct connection *);
void connection_free(struct connection *);
