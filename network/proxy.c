/*
 * The session's one way out. Its standard input is a socket to the launcher,
 * and its standard output one to the session: see control.h.
 */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/file.h"
#include "base/say.h"
#include "network/confine.h"
#include "network/connection.h"
#include "network/control.h"
#include "network/tcp.h"

#define CONNECTIONS_MAX 2048
#define ACCEPTS_AT_ONCE 32
#define PAUSE_MS 100

/* A connection, and its part of this round's poll set. */
struct slot {
	struct connection *connection;
	struct pollfd *fds;
	size_t count;
	int64_t deadline;
};

static struct control control;
static struct slot slots[CONNECTIONS_MAX];
static size_t slot_count;
static int64_t paused_until;

static void
drop(size_t i)
{
	connection_free(slots[i].connection);
	slots[i] = slots[--slot_count];
}

/* When full, whoever has kept us waiting longest gives way. */
static bool
make_room(void)
{
	int64_t earliest = NEVER;
	size_t stalled = 0;

	if (slot_count < CONNECTIONS_MAX)
		return true;
	for (size_t i = 0; i < slot_count; i++)
		if (connection_expiry(slots[i].connection) < earliest) {
			earliest = connection_expiry(slots[i].connection);
			stalled = i;
		}
	if (earliest != NEVER)
		drop(stalled);
	return earliest != NEVER;
}

static void
add(struct connection *connection)
{
	if (connection_step(connection, NULL, 0))
		slots[slot_count++] = (struct slot){ .connection = connection };
	else
		connection_free(connection);
}

/* False if there is nobody else for now. */
static bool
admit(const struct listener *listener)
{
	if (listener->door == DOOR_PUBLISH && !control_can_publish(&control))
		return false;

	const bool room = make_room();
	const int client = room ? loopback_accept(listener->fd) : -1;

	if (client == -1) {
		if (!room || (errno != EAGAIN && errno != ECONNABORTED))
			paused_until = now_ms() + PAUSE_MS;
		return false;
	}
	if (listener->door == DOOR_PROXY)
		add(connection_serve(&control, client));
	else if (listener->door == DOOR_FORWARD)
		add(connection_forward(&control, client, listener->port));
	else
		control_publish(&control, client, listener->port);
	return slot_count < CONNECTIONS_MAX;
}

static void
hear_session(void)
{
	int pair[2];

	if (!control_hear_session(&control, pair))
		return;
	if (make_room()) {
		add(connection_join(&control, pair[0], pair[1]));
	} else {
		close_fd(&pair[0]);
		close_fd(&pair[1]);
	}
}

/* The two control sockets, then the listeners, then the connections. */
static void
wait_for_work(struct pollfd *fds)
{
	const int64_t now = now_ms();
	int64_t deadline = now < paused_until ? paused_until : NEVER;
	size_t count = 0;

	fds[count++] = (struct pollfd){ control.launcher, POLLIN, 0 };
	fds[count++] = (struct pollfd){ control.session, POLLIN, 0 };
	for (size_t i = 0; i < control.listener_count; i++) {
		const struct listener *listener = &control.listeners[i];
		const bool open = now >= paused_until &&
		    (listener->door != DOOR_PUBLISH ||
			control_can_publish(&control));

		fds[count++] =
		    (struct pollfd){ open ? listener->fd : -1, POLLIN, 0 };
	}
	for (struct slot *slot = slots; slot < slots + slot_count; slot++) {
		slot->fds = fds + count;
		slot->deadline = NEVER;
		slot->count = connection_watch(
		    slot->connection, slot->fds, &slot->deadline);
		count += slot->count;
		if (slot->deadline < deadline)
			deadline = slot->deadline;
	}

	const int64_t left = deadline > now ? deadline - now : 0;

	if (poll(fds, count, left > INT32_MAX ? -1 : (int)left) == -1 &&
	    errno != EINTR)
		die_errno("poll");
}

static void
step_connections(void)
{
	const int64_t now = now_ms();

	for (size_t i = slot_count; i-- > 0;) {
		const struct slot *slot = &slots[i];
		bool due = now >= slot->deadline;

		for (size_t j = 0; j < slot->count; j++)
			due |= slot->fds[j].revents != 0;
		if (due &&
		    !connection_step(slot->connection, slot->fds, slot->count))
			drop(i);
	}
}

static void
serve(void)
{
	static struct pollfd fds[CONTROL_SOCKETS + LISTENERS_MAX +
	    CONNECTIONS_MAX * CONNECTION_SOCKETS];

	for (;;) {
		const size_t listeners = control.listener_count;

		wait_for_work(fds);
		if (fds[0].revents != 0 && !control_hear_launcher(&control))
			return;
		step_connections();
		if (fds[1].revents != 0)
			hear_session();
		for (size_t i = 0; i < listeners; i++)
			for (unsigned n = 0; n < ACCEPTS_AT_ONCE; n++)
				if (fds[CONTROL_SOCKETS + i].revents == 0 ||
				    !admit(&control.listeners[i]))
					break;
	}
}

int
main(void)
{
	say_as("claude-safe: proxy", 1);
	proxy_hide();
	/* Ctrl-C and Ctrl-Z are for the session's programs. */
	if (setsid() == -1 && errno != EPERM)
		die_errno("setsid");
	if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || chdir("/") == -1)
		die_errno("cannot start");
	raise_descriptor_limit();
	if (!control_start(&control, STDIN_FILENO, STDOUT_FILENO))
		return 0;
	dial_prepare(&control.config);
	proxy_confine();
	serve();
	/* A resolver may still run, so libraries must not clean up. */
	_exit(0);
}
