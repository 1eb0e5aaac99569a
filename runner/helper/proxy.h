/* Starting and stopping the proxy. These die if they fail. */
#pragma once

#include <sys/types.h>

/*
 * Starts the proxy on the socket that the launcher sends next. `*way' is a
 * socket for init to reach it by. proxy_stop() takes 0 for no proxy.
 */
pid_t proxy_start(int launcher, int *way);
void proxy_stop(pid_t);
