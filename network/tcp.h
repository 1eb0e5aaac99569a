/* TCP sockets. Those made here close on exec. Failure is -1, with errno. */
#pragma once

#include <stdint.h>

/* `family' is AF_INET or AF_INET6. The listener does not block. */
int loopback_listen(int family, uint16_t port);
/* The same for IPv4, on a port that the kernel chooses. */
int loopback_listen_free(uint16_t *port);
/* The result needs no tcp_tune(). */
int loopback_accept(int listener);
/* Tries IPv4 and then IPv6, for a few seconds at most. */
int loopback_connect(uint16_t port);

/* For relaying: no blocking, no delay, and notice of a peer that vanished. */
int tcp_tune(int fd);
