#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/run.h"
#include "base/say.h"
#include "base/signals.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "runner/helper/job.h"

struct terminal {
	int fd;
	bool for_program; /* the program has it whenever we would */
};

static bool
is_ours(const struct terminal *terminal)
{
	return terminal->fd != -1 && tcgetpgrp(terminal->fd) == getpgrp();
}

static void
stop_group(int number)
{
	struct sigaction before;

	if (sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL },
		&before) == -1 ||
	    kill(0, number) == -1 || sigaction(number, &before, NULL) == -1)
		die_errno("cannot suspend");
}

static void
on_stop(struct terminal *terminal, int socket, uint64_t number)
{
	const bool wants_terminal = number == SIGTTIN || number == SIGTTOU;

	if (terminal->fd == -1)
		return;
	terminal->for_program |= wants_terminal;
	if (!wants_terminal || !is_ours(terminal))
		stop_group(wants_terminal ? (int)number : SIGTSTP);
	message_send_number(socket, MSG_CONTINUE,
	    terminal->for_program && is_ours(terminal), -1);
}

/* Takes the terminal back if the program's group had it and is gone. */
static void
take_back(const struct terminal *terminal)
{
	const pid_t group = terminal->fd != -1 ? tcgetpgrp(terminal->fd) : -1;

	signals_set(SIGNALS(SIGTTOU), SIG_IGN);
	if (terminal->for_program && group > 0 && kill(-group, 0) == -1 &&
	    errno == ESRCH)
		tcsetpgrp(terminal->fd, getpgrp());
}

static _Noreturn void
represent_job(struct terminal *terminal, int socket, pid_t child)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	struct pollfd sources[] = {
		{ .fd = socket, .events = POLLIN },
		{ .fd = signals_catch(SIGNALS(SIGTSTP)), .events = POLLIN },
	};
	uint64_t number;

	/* The launcher gets these signals too, and passes them on. */
	signals_set(SIGNALS(SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2),
	    SIG_IGN);
	for (;;) {
		if (poll(sources, COUNT(sources), -1) == -1)
			continue;
		while (signals_next(sources[1].fd) != 0)
			message_send_number(socket, MSG_SIGNAL, SIGTSTP, -1);
		if (sources[0].revents == 0)
			continue;
		if (message_receive(socket, &message, REPLY_MAX) != 1)
			break;
		if (message_number(&message, 0, NSIG, &number))
			on_stop(terminal, socket, number);
	}

	const int status = wait_for(child);

	take_back(terminal);
	exit(status);
}

void
job_split(struct job *job, int *launcher, bool own_terminal)
{
	/* In a pipeline of yours, another program may need the terminal. */
	struct terminal terminal = { open("/dev/tty", O_RDWR | O_CLOEXEC),
		own_terminal ||
		    (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) };
	int ends[2];

	socket_pair(ends);
	job->foreground = terminal.for_program && is_ours(&terminal);

	const pid_t child = fork();

	if (child == -1)
		die_errno("fork");
	close_fd(&ends[child == 0 ? 0 : 1]);
	if (child != 0) {
		close_fd(launcher);
		represent_job(&terminal, ends[0], child);
	}
	close_fd(&terminal.fd);
	job->socket = ends[1];
	if (setpgid(0, 0) == -1)
		die_errno("setpgid");
}
