/*
 * libexec/init, the first process of a session. It runs as the runner, or as
 * you with --no-account, and on Linux inside the view. It locks itself in,
 * starts the program as a job of its own, and ends when that does.
 */
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/run.h"
#include "base/say.h"
#include "base/signals.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "channel/status.h"
#include "runner/init/inside.h"
#include "runner/init/network.h"

static void
give_terminal(pid_t group)
{
	AUTO_CLOSE int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);

	/*
	 * If the terminal has hung up, the program finds that out for itself.
	 */
	if (terminal != -1)
		tcsetpgrp(terminal, group);
}

/*
 * sudo has put its own limits in place of yours. Only root can raise a hard
 * limit, so yours are capped at those.
 */
static void
limits_apply(const struct request *request)
{
	struct rlimit limits[RLIM_NLIMITS], given;

	request_limits(request, limits);
	for (int i = 0; i < RLIM_NLIMITS; i++)
		if (getrlimit(i, &given) == -1 ||
		    setrlimit(i,
			&(struct rlimit){
			    MIN(limits[i].rlim_cur, given.rlim_max),
			    MIN(limits[i].rlim_max, given.rlim_max) }) == -1)
			die_errno("cannot set the session's limits");
}

/* The socket is made here, so that in a view nobody else can reach it. */
static void
listen_for_errands(int helper, const char *path)
{
	if (path == NULL)
		return;

	const mode_t mask = umask(S_IRWXG | S_IRWXO);
	AUTO_CLOSE int listener = socket_listen(path);

	umask(mask);
	if (listener == -1 ||
	    message_send(helper, MSG_ERRANDS, NULL, listener) == -1)
		die_errno("%s", path);
}

static pid_t
start(const struct request *request, int login, bool foreground)
{
	const pid_t pid = fork();

	if (pid == -1)
		die_errno("fork");
	/* Parent and child both set the group, since either may run first. */
	setpgid(pid, pid);
	if (pid != 0)
		return pid;
	if (foreground)
		give_terminal(getpid());
	signals_set(SIGNALS(SIGTTOU), SIG_DFL);
	sandbox_give_login(request, login);
	execve(request->argv.items[0], request->argv.items,
	    (char *const *)strings_words(&request->environment));
	die_errno("cannot run %s", request->argv.items[0]);
}

static void
reap(pid_t program, int helper)
{
	int status;

	for (pid_t pid;
	     (pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
		if (pid != program)
			continue;
		if (!WIFSTOPPED(status))
			exit(shell_status(status));
		message_send_number(
		    helper, MSG_STOPPED, (uint64_t)WSTOPSIG(status), -1);
	}
}

static void
obey(pid_t program, int helper)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	uint64_t number;

	if (message_receive(helper, &message, REPLY_MAX) != 1 ||
	    !message_number(&message, 0, NSIG, &number)) {
		kill(-program, SIGKILL);
		exit(OUR_FAILURE);
	}
	if (message.kind == MSG_CONTINUE) {
		if (number != 0)
			give_terminal(program);
		kill(-program, SIGCONT);
		return;
	}

	/* A terminal sends its signals to the whole job. */
	const bool typed = number == SIGINT || number == SIGQUIT ||
	    number == SIGTSTP || number == SIGHUP;

	kill(typed ? -program : program, (int)number);
}

static _Noreturn void
supervise(pid_t program, int helper, int signals)
{
	struct pollfd sources[] = { { .fd = signals, .events = POLLIN },
		{ .fd = helper, .events = POLLIN } };

	for (;;) {
		if (poll(sources, COUNT(sources), -1) == -1)
			continue;
		while (signals_next(signals) != 0)
			reap(program, helper);
		if (sources[1].revents != 0)
			obey(program, helper);
	}
}

int
main(int argc, char **argv)
{
	static struct request request;
	AUTO_MESSAGE struct message go = NO_MESSAGE;
	uint64_t fd, foreground;

	say_as("claude-safe", OUR_FAILURE);
	if (argc != 2 || !parse_number(argv[1], INT_MAX, &fd) ||
	    fcntl((int)fd, F_SETFD, FD_CLOEXEC) == -1)
		die("init is a helper; run claude-safe");

	const int helper = (int)fd;

	signals_set(SIGNALS(SIGTTOU), SIG_IGN);
	request_receive(helper, &request);

	const int login = sandbox_greet(helper, &request);
	const int proxy = inside_listen(helper, &request);

	if (message_receive(helper, &go, REPLY_MAX) != 1 ||
	    go.kind != MSG_START || !message_number(&go, 0, 1, &foreground))
		return OUR_FAILURE;
	/*
	 * The pins are mounted by now. Entered earlier, the folder could lie
	 * beneath one, and lead around it.
	 */
	if (chdir(request.settings[SET_FOLDER]) == -1)
		die_errno("the session cannot enter %s",
		    request.settings[SET_FOLDER]);
	umask((mode_t)request_number(&request, SET_UMASK));
	listen_for_errands(helper, request.settings[SET_ERRANDS]);
	sandbox_enter(helper, &request, login);
	limits_apply(&request);

	const int signals = signals_catch(SIGNALS(SIGCHLD));
	const pid_t program = start(&request, login, foreground != 0);

	inside_publish(proxy);
	supervise(program, helper, signals);
}
