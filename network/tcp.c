#include <sys/socket.h>
#include <sys/time.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <errno.h>
#include <fcntl.h>

#include "base/memory.h"
#include "channel/socket.h"
#include "network/tcp.h"

#define CONNECT_SECONDS 3
#define PROBE_SECONDS 30

union loopback {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

static socklen_t
loopback(int family, uint16_t port, union loopback *address)
{
	if (family == AF_INET) {
		address->v4 = (struct sockaddr_in){ .sin_family = AF_INET,
			.sin_port = htons(port),
			.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
		return sizeof(address->v4);
	}
	address->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6,
		.sin6_port = htons(port),
		.sin6_addr = in6addr_loopback };
	return sizeof(address->v6);
}

static int
set_option(int fd, int level, int name, int value)
{
	return setsockopt(fd, level, name, &value, sizeof(value));
}

int
loopback_listen(int family, uint16_t port)
{
	union loopback address;
	const socklen_t size = loopback(family, port, &address);
	int fd = socket_new(family);

	if (fd != -1 &&
	    (set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1) == -1 ||
		tcp_tune(fd) == -1 || bind(fd, &address.any, size) == -1 ||
		listen(fd, SOMAXCONN) == -1))
		close_fd(&fd);
	return fd;
}

int
loopback_listen_free(uint16_t *port)
{
	AUTO_CLOSE int fd = loopback_listen(AF_INET, 0);
	struct sockaddr_in address = { 0 };
	socklen_t length = sizeof(address);

	if (fd == -1 ||
	    getsockname(fd, (struct sockaddr *)&address, &length) == -1)
		return -1;
	*port = ntohs(address.sin_port);
	return steal_fd(&fd);
}

/* The new socket inherits the listener's options, but not O_NONBLOCK. */
int
loopback_accept(int listener)
{
	int fd = socket_accept(listener);

	if (fd != -1 && fcntl(fd, F_SETFL, O_NONBLOCK) == -1)
		close_fd(&fd);
	/*
	 * If this fails, the socket was reset, and the first read reports it.
	 */
	if (fd != -1 && !KEEPIDLE_IS_INHERITED)
		(void)set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, PROBE_SECONDS);
	return fd;
}

static int
connect_by(int family, uint16_t port)
{
	const struct timeval limit = { .tv_sec = CONNECT_SECONDS };
	union loopback address;
	const socklen_t size = loopback(family, port, &address);
	int fd = socket_new(family);
	const struct timeval none = { 0 };

	/* The limit on sending binds connect(2) too, on Linux. */
	if (fd != -1 &&
	    (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) ||
		connect(fd, &address.any, size) ||
		setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &none, sizeof(none))))
		close_fd(&fd);
	return fd;
}

int
loopback_connect(uint16_t port)
{
	const int fd = connect_by(AF_INET, port);

	return fd == -1 && errno == ECONNREFUSED ? connect_by(AF_INET6, port)
						 : fd;
}

/*
 * Only a keepalive probe tells a peer that has closed from one that has only
 * stopped sending.
 */
int
tcp_tune(int fd)
{
	if (fcntl(fd, F_SETFL, O_NONBLOCK) == -1 ||
	    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1) == -1 ||
	    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, PROBE_SECONDS) == -1 ||
	    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS) == -1)
		return -1;
	return set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
}
