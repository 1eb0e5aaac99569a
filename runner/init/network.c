#include <sys/socket.h>

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "base/say.h"
#include "channel/message.h"
#include "channel/status.h"
#include "network/settings.h"
#include "network/tcp.h"
#include "runner/init/network.h"

static int
hand_over(int proxy, int family, uint16_t port)
{
	AUTO_CLOSE int listener = loopback_listen(family, port);

	return listener == -1
	    ? -1
	    : message_send_number(proxy, MSG_LISTEN, port, listener);
}

static int
forward(int proxy, uint16_t port)
{
	if (hand_over(proxy, AF_INET, port) == -1)
		return -1;
	/* The kernel may have no IPv6. */
	(void)hand_over(proxy, AF_INET6, port);
	return 0;
}

int
inside_listen(int helper, const struct request *request)
{
	AUTO_STRINGS struct strings ports = { 0 };
	AUTO_MESSAGE struct message way = NO_MESSAGE;
	uint16_t port;

	if (request->settings[SET_NETWORK] == NULL)
		return -1;
	/* If this fails, the process that gave up has already said why. */
	if (message_receive(helper, &way, REPLY_MAX) != 1 ||
	    way.kind != MSG_NETWORK)
		exit(OUR_FAILURE);

	const int proxy = steal_fd(&way.fd);
	const uint16_t shared =
	    (uint16_t)request_number(request, SET_SHARED_PORT);

	/*
	 * On macOS the sandbox opens a port for IPv4 and IPv6 alike, so no
	 * other program may be listening on the IPv6 one.
	 */
	if (hand_over(proxy, AF_INET, shared != 0 ? shared : PROXY_PORT) ==
		-1 ||
	    (shared != 0 && hand_over(proxy, AF_INET6, shared) == -1 &&
		errno == EADDRINUSE))
		die_errno("cannot open the way to the proxy");
	strings_split(&ports, request->settings[SET_FORWARD], ",");
	for (size_t i = 0; i < ports.count; i++)
		if (!port_parse(ports.items[i], &port) ||
		    forward(proxy, port) == -1)
			die_errno("cannot forward port %s", ports.items[i]);
	return proxy;
}

static int
answer_proxy(int proxy, enum message_kind kind, uint16_t port)
{
	if (kind == MSG_FORWARD)
		return message_send_number(proxy, MSG_FORWARD,
		    forward(proxy, port) == 0 ? 0 : (uint64_t)errno, -1);

	AUTO_CLOSE int server = loopback_connect(port);

	return message_send(proxy, MSG_DIAL, NULL, server);
}

static void *
dial_for(void *socket)
{
	const int proxy = (int)(intptr_t)socket;
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	uint64_t port;

	while (message_receive(proxy, &message, REPLY_MAX) == 1 &&
	    message_number(&message, 0, UINT16_MAX, &port) &&
	    answer_proxy(proxy, message.kind, (uint16_t)port) == 0)
		continue;
	return NULL;
}

void
inside_publish(int proxy)
{
	pthread_t thread;

	if (proxy != -1 &&
	    pthread_create(&thread, NULL, dial_for, (void *)(intptr_t)proxy) !=
		0)
		die("cannot start a thread");
}
