#include <sys/socket.h>
#include <sys/time.h>

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/notices.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/socket.h"
#include "channel/status.h"
#include "network/tcp.h"
#include "runner/monitor/network.h"
#include "runner/plan/claude/own_tries.h"
#include "runner/plan/network/rules.h"

/* The monitor also guards the project, so a proxy must not hold it up. */
#define SEND_SECONDS 5
#define GLANCE_MS 100

static const char *
project_of(const struct network *network)
{
	return network->plan->project != NULL ? network->plan->project : "none";
}

/* A browser tries both families, and must not find another's server on one. */
static bool
take_port(struct network *network, const char *text)
{
	uint16_t port = 0;

	(void)port_parse(text, &port);

	AUTO_CLOSE int v4 = loopback_listen(AF_INET, port);
	const int v6 = v4 != -1 ? loopback_listen(AF_INET6, port) : -1;

	if (v4 == -1 || (v6 == -1 && errno == EADDRINUSE))
		return say_error(
		    "cannot publish port %s: %s", text, strerror(errno));
	network->listeners[2 * network->published.count] = steal_fd(&v4);
	network->listeners[2 * network->published.count + 1] = v6;
	strings_add(&network->published, text);
	return true;
}

/* Watches both ends of a link, since dotfiles are often kept elsewhere. */
static void
watch_files(const struct network *network, const struct strings *files)
{
	const char *folder = network->plan->request.settings[SET_FOLDER];

	for (size_t i = 0; i < files->count; i++) {
		AUTO_FREE char *path = path_from(folder, files->items[i]);
		AUTO_FREE char *real = path_resolve(path);
		AUTO_FREE char *here = path_parent(path);
		AUTO_FREE char *there = path_parent(real);

		if ((notices_watch(network->changes, here) == -1 ||
			notices_watch(network->changes, there) == -1) &&
		    errno != ENOENT)
			warning_errno("changes to %s will go unnoticed", path);
	}
}

void
network_open(struct network *network, const struct plan *plan)
{
	*network = (struct network){ plan, .proxy = -1, .changes = -1 };
	if (!plan->network.walled)
		return;
	for (size_t i = 0; HAS_NAMESPACES && i < plan->network.published.count;
	     i++)
		if (!take_port(network, plan->network.published.items[i]))
			exit(OUR_FAILURE);
	strings_add_all(&network->rules, strings_words(&plan->network.rules));
	strings_add_all(
	    &network->forwarded, strings_words(&plan->network.forwarded));
	/* The folder has to exist to be watched. */
	if (make_folders(you()->config, S_IRWXU) == -1 ||
	    (network->changes = notices_open()) == -1) {
		warning_errno("new hosts will need a new session");
		return;
	}
	watch_files(network, &plan->options.files);
	watch_files(network, &plan->network.files);
}

static int
hand_over_ports(struct network *network)
{
	const struct strings *ports = &network->published;

	for (size_t i = 0; i < 2 * ports->count; i++) {
		AUTO_CLOSE int listener = steal_fd(&network->listeners[i]);

		if (listener != -1 &&
		    message_send(network->proxy, MSG_LISTEN,
			WORDS(ports->items[i / 2]), listener) == -1)
			return -1;
	}
	return 0;
}

int
network_start(struct network *network, int helper)
{
	const struct network_plan *plan = &network->plan->network;
	const struct timeval limit = { .tv_sec = SEND_SECONDS };
	int ends[2];

	if (!plan->walled)
		return 0;
	socket_pair(ends);
	network->proxy = ends[0];

	const int sent = message_send(helper, MSG_NETWORK, NULL, ends[1]);

	close_fd(&ends[1]);
	if (sent == -1 ||
	    setsockopt(
		ends[0], SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) ||
	    message_send(ends[0], MSG_SETTINGS, strings_words(&plan->settings),
		-1) == -1 ||
	    message_send(ends[0], MSG_ALLOW, strings_words(&plan->rules), -1) ==
		-1 ||
	    hand_over_ports(network) == -1) {
		warning_errno("cannot start the proxy");
		return -1;
	}
	return 0;
}

static void
hear_refusal(struct network *network, const struct message *message)
{
	if (message->words.count != 1 ||
	    !is_own_try(
		network->plan, &network->own_tries, *message->words.items))
		refusal_note(&network->refusals, message, project_of(network));
}

void
network_hear(struct network *network)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	const bool heard =
	    message_receive(network->proxy, &message, REPLY_MAX) == 1;
	uint64_t error;

	if (heard && message.kind == MSG_REFUSED)
		hear_refusal(network, &message);
	else if (heard && message.kind == MSG_FORWARD &&
	    message_number(&message, 0, INT_MAX, &error))
		network->outcome = (int)error;
	else
		close_fd(&network->proxy);
}

/* Without its socket the proxy ends, which is the safe way to fail. */
static bool
send_rules(struct network *network)
{
	AUTO_STRINGS struct strings all = { 0 };

	strings_add_all(&all, strings_words(&network->rules));
	strings_add_all(&all, strings_words(&network->opened));
	refusals_lift(&network->refusals, &all);
	if (message_send(network->proxy, MSG_ALLOW, strings_words(&all), -1) ==
	    -1)
		close_fd(&network->proxy);
	return network->proxy != -1;
}

/* The terminal is Claude's now, so a mistake goes to the log. */
static void
note_fault(struct network *network, char *fault)
{
	if (fault != NULL &&
	    (network->fault == NULL || !equal(fault, network->fault)))
		log_record("options", project_of(network), fault,
		    "until it is put right, the allowed hosts stay as they were");
	free(network->fault);
	network->fault = fault;
}

void
network_reload(struct network *network)
{
	const struct plan *plan = network->plan;
	AUTO_STRINGS struct strings rules = { 0 }, files = { 0 };
	struct options options = { 0 };

	notices_clear(network->changes);
	strings_add_all(&rules, strings_words(&plan->network.needed));

	char *fault = options_again(&plan->options, &options);

	if (fault == NULL)
		fault = rules_from_options(plan, &options, &rules, &files);
	note_fault(network, fault);
	watch_files(network, &options.files);
	watch_files(network, &files);
	options_free(&options);
	if (network->fault != NULL)
		return;
	strings_free(&network->rules);
	strings_add_all(&network->rules, strings_words(&rules));
	send_rules(network);
}

bool
network_allow(struct network *network, const char *rule)
{
	strings_add_once(&network->opened, rule);
	return send_rules(network) || say_error("the session's proxy is gone");
}

bool
network_disallow(struct network *network, const char *rule)
{
	const bool was_open = strings_remove(&network->opened, rule);

	/* Its folder may be new, and so not yet watched. */
	network_reload(network);
	send_rules(network);
	if (strings_has(&network->rules, rule))
		say("%s stays open to a session that has it from its launch or your options file",
		    rule);
	return was_open;
}

static bool
can_take_port(
    const struct strings *ports, const struct strings *others, const char *port)
{
	if (!HAS_NAMESPACES)
		return say_error(
		    "the ports of a running session cannot change on macOS; add --save, and start it again");
	if (strings_has(others, port))
		return say_error(
		    "port %s cannot be both published and forwarded", port);
	return ports->count < PORTS_MAX ||
	    say_error("a session can have only %d such ports", PORTS_MAX);
}

bool
network_publish(struct network *network, const char *port)
{
	if (strings_has(&network->published, port))
		return true;
	if (!can_take_port(&network->published, &network->forwarded, port) ||
	    !take_port(network, port))
		return false;
	return hand_over_ports(network) == 0 ||
	    say_error("the session's proxy is gone");
}

bool
network_forward(struct network *network, const char *port)
{
	const int64_t deadline = now_ms() + (int64_t)SEND_SECONDS * 1000;

	if (strings_has(&network->forwarded, port))
		return true;
	if (!can_take_port(&network->forwarded, &network->published, port))
		return false;
	network->outcome = ETIMEDOUT;
	if (message_send(network->proxy, MSG_FORWARD, WORDS(port), -1) == -1)
		return say_error("the session's proxy is gone");
	while (network->outcome == ETIMEDOUT && network->proxy != -1 &&
	    now_ms() < deadline)
		if (poll(&(struct pollfd){ network->proxy, POLLIN, 0 }, 1,
			GLANCE_MS) == 1)
			network_hear(network);
	if (network->outcome != 0)
		return say_error("cannot forward port %s in the session: %s",
		    port, strerror(network->outcome));
	strings_add(&network->forwarded, port);
	return true;
}

void
network_end(struct network *network)
{
	struct pollfd news = { .fd = network->proxy, .events = POLLIN };

	notices_stop(network->changes);
	while (network->proxy != -1 && poll(&news, 1, 0) == 1)
		network_hear(network);
	refusals_list(&network->refusals);
	if (network->fault != NULL)
		warning("%s", network->fault);
}

void
network_close(struct network *network)
{
	close_fd(&network->proxy);
	close_fd(&network->changes);
}
