/* init's part in the network wall. All of these die if they fail. */
#pragma once

#include "channel/request.h"

/*
 * For init, which alone can make sockets in there. The first hands the proxy
 * its listeners, on which clients queue until it has loaded, and gives the
 * socket to it, or -1 without the wall. The second starts a thread that
 * connects the proxy to published ports.
 */
int inside_listen(int helper, const struct request *);
void inside_publish(int proxy);
