#include <sys/socket.h>
#include <sys/time.h>

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/log.h"
#include "base/notices.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/socket.h"
#include "network/tcp.h"
#include "runner/monitor/network.h"
#include "runner/plan/network/rules.h"

/* The monitor also guards the project, so a proxy must not hold it up. */
#define SEND_SECONDS 5

static const char *
project_of(const struct network *network)
{
	return network->plan->project != NULL ? network->plan->project : "none";
}

/* A browser tries both families, and must not find another's server on one. */
static void
take_port(struct network *network, const char *text)
{
	static const int families[] = { AF_INET, AF_INET6 };
	uint16_t port = 0;

	(void)port_parse(text, &port);
	for (size_t i = 0; i < COUNT(families); i++) {
		const int fd = loopback_listen(families[i], port);

		if (fd == -1 && (families[i] == AF_INET || errno == EADDRINUSE))
			die_errno("cannot publish port %s", text);
		network->published[network->published_count++] = fd;
	}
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
		take_port(network, plan->network.published.items[i]);
	/*
	 * The folder has to exist to be watched, and a refusal tells you to
	 * write the options file there.
	 */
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
	const struct strings *ports = &network->plan->network.published;

	for (size_t i = 0; i < network->published_count; i++) {
		AUTO_CLOSE int listener = steal_fd(&network->published[i]);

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

void
network_hear(struct network *network)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	if (message_receive(network->proxy, &message, REPLY_MAX) == 1 &&
	    message.kind == MSG_REFUSED)
		refusal_note(&network->refusals, &message, project_of(network));
	else
		close_fd(&network->proxy);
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
	/* Without its socket the proxy ends, which is the safe way to fail. */
	if (network->fault == NULL &&
	    message_send(
		network->proxy, MSG_ALLOW, strings_words(&rules), -1) == -1)
		close_fd(&network->proxy);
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
