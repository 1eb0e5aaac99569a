/* init's part in the network wall. All of these die if they fail. */
#pragma once

#include "channel/request.h"

/*
 * Only init can make sockets in the session's network. inside_listen() hands
 * the proxy its listeners, on which clients queue until it has loaded. It
 * returns the socket to the proxy, or -1 without the wall. inside_publish()
 * starts a thread that connects the proxy to published ports.
 */
int inside_listen(int helper, const struct request *);
void inside_publish(int proxy);
