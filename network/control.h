/*
 * The proxy's two sockets. The launcher, which is trusted, sends settings,
 * rules and listeners for published ports, and hears of refusals. The
 * session's side sends the listeners that it made in its namespace, and
 * connects to published ports in there, or listens on one more, when asked.
 */
#pragma once

#include "network/settings.h"

#define CONTROL_SOCKETS 2
/* Both address families of every port, and the proxy's own. */
#define LISTENERS_MAX (4 * PORTS_MAX + 2)

enum door {
	DOOR_PROXY,
	DOOR_FORWARD,
	DOOR_PUBLISH
};

struct listener {
	int fd;
	enum door door;
	uint16_t port;
};

/* Clients of published ports that wait for their way in, oldest first. */
struct queue {
	int clients[64];
	size_t count;
};

struct control {
	int launcher, session;
	struct proxy_config config;
	struct listener listeners[LISTENERS_MAX];
	size_t listener_count;
	struct strings forwarded; /* the ports of yours that it may reach */
	struct queue waiting;
};

/* Waits for the settings and the first rules. False if the launcher left. */
bool control_start(struct control *, int launcher, int session);
/* Takes one message. False if the launcher left. */
bool control_hear_launcher(struct control *);
/* Takes one message. True if it gave a client and a server to join. */
bool control_hear_session(struct control *, int pair[2]);

bool control_can_publish(const struct control *);
/* Takes over the client. */
void control_publish(struct control *, int client, uint16_t port);
/*
 * Tells the launcher of a refusal. `address' is NULL unless the address was the
 * reason. This never waits: if a stopped launcher's socket is full, the report
 * is dropped.
 */
void control_report(
    const struct control *, const struct target *, const char *address);
