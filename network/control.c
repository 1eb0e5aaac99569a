#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/say.h"
#include "channel/message.h"
#include "network/control.h"

static bool
has_room(int socket)
{
	struct pollfd peer = { .fd = socket, .events = POLLOUT };

	return poll(&peer, 1, 0) == 1 && peer.revents == POLLOUT;
}

/* Neither side may hold the proxy up, so the launcher waits only so long. */
static void
pass_on(const struct message *message, int socket)
{
	if (has_room(socket))
		(void)message_send(
		    socket, message->kind, strings_words(&message->words), -1);
}

static void
take_rules(struct control *control, const struct strings *rules)
{
	allowlist_free(&control->config.allowed);
	for (size_t i = 0; i < rules->count; i++) {
		const char *fault =
		    allowlist_add(&control->config.allowed, rules->items[i]);

		if (fault != NULL)
			die("%s: %s", rules->items[i], fault);
	}
}

static void
take_listener(struct control *control, struct message *message, bool outside)
{
	struct listener listener = { .door = DOOR_PUBLISH };

	if (message->fd == -1 || message->words.count != 1 ||
	    !port_parse(message->words.items[0], &listener.port) ||
	    control->listener_count == LISTENERS_MAX)
		return;
	if (!outside)
		listener.door =
		    strings_has(&control->forwarded, message->words.items[0])
		    ? DOOR_FORWARD
		    : DOOR_PROXY;
	listener.fd = steal_fd(&message->fd);
	control->listeners[control->listener_count++] = listener;
}

bool
control_hear_launcher(struct control *control)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	if (message_receive(control->launcher, &message, REQUEST_MAX) != 1)
		return false;
	if (message.kind == MSG_ALLOW)
		take_rules(control, &message.words);
	else if (message.kind == MSG_LISTEN)
		take_listener(control, &message, true);
	else if (message.kind == MSG_FORWARD && message.words.count == 1) {
		strings_add_once(&control->forwarded, message.words.items[0]);
		pass_on(&message, control->session);
	} else
		die("malformed request");
	return true;
}

bool
control_start(struct control *control, int launcher, int session)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	*control = (struct control){ .launcher = launcher, .session = session };
	if (message_receive(launcher, &message, REQUEST_MAX) != 1)
		return false;
	if (message.kind != MSG_SETTINGS ||
	    message.words.count != PROXY_SETTINGS)
		die("two versions of claude-safe are mixed; install it again");
	for (size_t i = 0; i < PROXY_SETTINGS; i++)
		if (*message.words.items[i] != '\0')
			control->config.settings[i] =
			    xstrdup(message.words.items[i]);
	strings_split(
	    &control->forwarded, control->config.settings[PROXY_FORWARD], ",");
	return control_hear_launcher(control);
}

static int
next_waiting(struct queue *queue)
{
	const int client = queue->clients[0];

	queue->count--;
	memmove(queue->clients, queue->clients + 1, queue->count * sizeof(int));
	return client;
}

bool
control_hear_session(struct control *control, int pair[2])
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	if (message_receive(control->session, &message, REPLY_MAX) != 1) {
		close_fd(&control->session);
		while (control->waiting.count > 0)
			close(next_waiting(&control->waiting));
		return false;
	}
	if (message.kind == MSG_LISTEN)
		take_listener(control, &message, false);
	if (message.kind == MSG_FORWARD)
		pass_on(&message, control->launcher);
	if (message.kind != MSG_DIAL || control->waiting.count == 0)
		return false;
	pair[0] = next_waiting(&control->waiting);
	pair[1] = steal_fd(&message.fd);
	if (pair[1] == -1)
		close_fd(&pair[0]);
	return pair[1] != -1;
}

bool
control_can_publish(const struct control *control)
{
	return control->waiting.count < COUNT(control->waiting.clients);
}

void
control_publish(struct control *control, int client, uint16_t port)
{
	if (control_can_publish(control) && has_room(control->session) &&
	    message_send_number(control->session, MSG_DIAL, port, -1) == 0)
		control->waiting.clients[control->waiting.count++] = client;
	else
		close_fd(&client);
}

void
control_report(const struct control *control, const struct target *target,
    const char *address)
{
	AUTO_FREE char *text = target_text(target);

	/* A launcher that has left is noticed where we read from it. */
	if (has_room(control->launcher))
		(void)message_send(
		    control->launcher, MSG_REFUSED, WORDS(text, address), -1);
}
