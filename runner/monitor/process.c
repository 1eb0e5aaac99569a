#include <sys/socket.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "access/ownership/rpc.h"
#include "base/say.h"
#include "base/signals.h"
#include "channel/message.h"
#include "runner/monitor/door.h"
#include "runner/monitor/process.h"
#include "runner/monitor/relay.h"
#include "runner/monitor/whole.h"

#define REST_MS 4

enum {
	LIFELINE,
	CHANNEL,
	WATCH,
	PROXY,
	OPTIONS,
	DOOR,
	ERRAND,
	SOURCES
};

static void
detach(void)
{
	AUTO_CLOSE int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (setsid() == -1 || null == -1 || dup2(null, STDIN_FILENO) == -1 ||
	    dup2(null, STDOUT_FILENO) == -1)
		die_errno("cannot detach");
	signals_set(SIGNALS(SIGPIPE), SIG_IGN);
}

/* False when the session has ended. */
static bool
hear_helper(struct running *process)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	const int got = message_receive(process->channel, &message, REPLY_MAX);

	if (got == -1)
		warning_errno("ending the session");
	if (got != 1)
		return false;
	switch (message.kind) {
	case MSG_CHMOD:
	case MSG_UTIMES:
		message_send_number(process->channel, MSG_ANSWER,
		    (uint64_t)relay(&process->monitor, &message), -1);
		return true;
	case MSG_ERRANDS:
		if (process->errands.listener == -1 &&
		    fcntl(message.fd, F_SETFL, O_NONBLOCK) == 0)
			process->errands.listener = steal_fd(&message.fd);
		return true;
	default:
		warning("ending the session: its helper is out of turn");
		return false;
	}
}

/* False when the launcher is gone, or has seen the session end. */
static bool
hear_launcher(const struct running *process, int lifeline)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	if (message_receive(lifeline, &message, REPLY_MAX) != 1)
		return false;
	message_send(
	    process->channel, message.kind, strings_words(&message.words), -1);
	return true;
}

static void
serve(struct running *process, int lifeline)
{
	struct pollfd sources[SOURCES] = {
		[LIFELINE] = { .fd = lifeline, .events = POLLIN },
		[CHANNEL] = { .fd = process->channel, .events = POLLIN },
		[WATCH] = { .fd = process->monitor.watch.fd, .events = POLLIN },
		[PROXY] = { .events = POLLIN },
		[OPTIONS] = { .fd = process->network.changes,
		    .events = POLLIN },
		[ERRAND] = { .events = POLLIN },
		[DOOR] = { .fd = process->door, .events = POLLIN },
	};

	for (;;) {
		/*
		 * Waking for each file would slow a build, so we rest. A
		 * message from the launcher or the helper ends the rest.
		 */
		if (monitor_may_rest(&process->monitor) &&
		    poll(sources, WATCH, REST_MS) == -1 && errno != EINTR)
			die_errno("poll");

		const int timeout = monitor_sleep(&process->monitor);

		sources[ERRAND].fd = process->errands.listener;
		sources[PROXY].fd = process->network.proxy;
		if (poll(sources, SOURCES, timeout) == -1 && errno != EINTR)
			die_errno("poll");
		/*
		 * This comes first, so that a relayed call finds its file
		 * reconciled.
		 */
		if (sources[WATCH].revents != 0 || timeout != -1)
			monitor_attend(&process->monitor);
		if (process->monitor.guards.failure != NULL)
			return;
		if (sources[CHANNEL].revents != 0 && !hear_helper(process))
			return;
		if (sources[LIFELINE].revents != 0 &&
		    !hear_launcher(process, lifeline))
			return;
		if (sources[PROXY].revents != 0)
			network_hear(&process->network);
		if (sources[OPTIONS].revents != 0)
			network_reload(&process->network);
		if (sources[ERRAND].revents != 0)
			errands_admit(&process->errands);
		if (sources[DOOR].revents != 0)
			door_answer(process);
		monitor_send_pins(&process->monitor, process->channel);
	}
}

static void
drain(int socket)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	while (message_receive(socket, &message, REPLY_MAX) == 1)
		continue;
}

void
monitor_main(struct running *process, int lifeline)
{
	detach();
	/*
	 * The socket for errands comes first. On macOS the helper waits until
	 * we have it, so it could not hold a file for a pass before that.
	 */
	if (process->plan->request.settings[SET_ERRANDS] == NULL ||
	    hear_helper(process))
		serve(process, lifeline);
	close_fd(&process->door);

	/* The helper hangs up only when nothing of the session is left. */
	shutdown(process->channel, SHUT_WR);
	drain(process->channel);
	drain(lifeline);
	rpc_use(-1);
	network_end(&process->network);
	process->monitor.saver.errands = errands_end(&process->errands);

	const bool tidy = monitor_end(&process->monitor, &process->session);

	close(STDERR_FILENO);
	message_send_number(lifeline, MSG_ANSWER, tidy ? 0 : EIO, -1);
	exit(0);
}
