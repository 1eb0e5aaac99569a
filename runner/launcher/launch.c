#include <sys/socket.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "access/grants/session_grants.h"
#include "access/grants/tools.h"
#include "access/ownership/rpc.h"
#include "base/file.h"
#include "base/say.h"
#include "base/signals.h"
#include "base/user.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "channel/status.h"
#include "channel/sudo.h"
#include "policy/sessions.h"
#include "runner/launcher/launch.h"
#include "runner/launcher/move_in.h"
#include "runner/launcher/resume_hint.h"
#include "runner/launcher/review.h"
#include "runner/launcher/sandbox.h"
#include "runner/monitor/process.h"
#include "runner/monitor/whole.h"
#include "runner/plan/allow.h"
#include "runner/plan/claude/note.h"

static void
trace(const struct plan *plan, const char *step)
{
	struct timespec now;

	if (plan->options.debug_launch &&
	    clock_gettime(CLOCK_MONOTONIC, &now) == 0)
		say("%jd.%04ld %s", (intmax_t)now.tv_sec % 100,
		    now.tv_nsec / 100000, step);
}

static void
announce(const struct plan *plan)
{
	if (plan->request.settings[SET_ROOT] != NULL)
		return;
	say("%s as %s, %s%s%s%s",
	    plan->project != NULL ? plan->project : "no project,",
	    plan->walls.account ? runner()->name : you()->name,
	    plan->walls.confinement ? "confined" : "not confined",
	    plan->options.env != NULL ? " in " : "",
	    plan->options.env != NULL ? plan->options.env : "",
	    plan->network.walled ? "" : ", network unrestricted");
}

/*
 * Opening /dev/stdout checks the mode of the pipe itself, which is yours. A
 * pipe has no name but the one in /proc, so only processes that already hold it
 * gain from a wider mode.
 */
static void
share_pipes(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		const mode_t way = fd == STDIN_FILENO ? S_IROTH : S_IWOTH;
		AUTO_FREE char *path = format("/dev/fd/%d", fd);
		AUTO_FREE char *name = read_link(AT_FDCWD, path);
		struct stat st;

		/*
		 * This fails on another's pipe, whose descriptor still works.
		 */
		if (name != NULL && after(name, "pipe:") != NULL &&
		    fstat(fd, &st) == 0)
			fchmod(fd, st.st_mode | way);
	}
}

static void
tell_claude(struct plan *plan, const struct strings pins[PINS])
{
	AUTO_STRINGS struct strings denied = { 0 };

	strings_add_all(&denied, strings_words(&pins[PIN_COVER]));
	strings_add_all(&denied, strings_words(&pins[PIN_MASK]));
	note_write(plan, &denied);
}

/* False if the helper has given up, in which case it has said why. */
static bool
start(struct running *process, int *hint)
{
	int rpc = -1;

	if (sandbox_send(process->channel, &process->plan->request,
		process->monitor.pins) == -1 ||
	    network_start(&process->network, process->channel) == -1 ||
	    message_answer(process->channel, &rpc) != 0)
		return false;
	rpc_use(rpc);
	monitor_send_pins(&process->monitor, process->channel);
	*hint = resume_hint_ask(process->plan, process->channel);
	return move_in_send(process->plan, process->channel) == 0 &&
	    message_send(process->channel, MSG_START, NULL, -1) == 0;
}

/* Passes signals on until the helper ends, and gives its status. */
static int
await_helper(pid_t helper, int signals, int lifeline)
{
	struct pollfd waiting = { .fd = signals, .events = POLLIN };
	int status, number;
	pid_t ended;

	while ((ended = waitpid(helper, &status, WNOHANG)) == 0) {
		if (poll(&waiting, 1, -1) == -1 && errno != EINTR)
			die_errno("poll");
		while ((number = signals_next(signals)) != 0)
			if (number != SIGCHLD)
				message_send_number(
				    lifeline, MSG_SIGNAL, (uint64_t)number, -1);
	}
	if (ended == -1)
		die_errno("waitpid");
	return shell_status(status);
}

/*
 * sudo has let go of the terminal, so we tell the monitor that it may print.
 * Returns its answer, or EPIPE if it has died. After Ctrl-C this returns EINTR,
 * and the monitor goes on by itself.
 */
static int
await_monitor(int signals, int lifeline)
{
	struct pollfd waiting[] = { { .fd = lifeline, .events = POLLIN },
		{ .fd = signals, .events = POLLIN } };
	int number;

	shutdown(lifeline, SHUT_WR);
	while (waiting[0].revents == 0) {
		if (poll(waiting, COUNT(waiting), -1) == -1 && errno != EINTR)
			die_errno("poll");
		while ((number = signals_next(signals)) != 0)
			if (number == SIGINT)
				return EINTR;
	}
	return message_answer(lifeline, NULL);
}

/*
 * The session ends when the monitor dies. We tidy up in its place, with the
 * state that we had at the launch.
 */
static void
survive_monitor(struct running *process)
{
	warning("the monitor of the project died, so the session was ended");
	process->monitor.touched = true;
	process->monitor.saver.session.unwitnessed = true;
	monitor_end(&process->monitor, &process->session);
}

/*
 * Forks the monitor, and waits for the session. This process is the shell's
 * job: it stops on Ctrl-Z, and may be killed. The monitor does neither, so a
 * session is never left running unwatched.
 */
static int
attend(struct running *process, pid_t helper, int hint)
{
	int ends[2];

	socket_pair(ends);

	const pid_t pid = fork();

	if (pid == -1)
		die_errno("fork");
	close_fd(&ends[pid == 0 ? 0 : 1]);
	if (pid == 0)
		monitor_main(process, ends[1]);

	const int signals = signals_catch(SIGNALS(
	    SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2));

	close_fd(&process->channel);
	close_fd(&process->door);
	monitor_close(&process->monitor);
	network_close(&process->network);
	rpc_use(-1);

	const int status = await_helper(helper, signals, ends[0]);
	const int outcome = await_monitor(signals, ends[0]);

	if (outcome == EINTR) {
		say("interrupted; the project is being tidied up in the background");
		return status;
	}
	if (outcome == EPIPE)
		survive_monitor(process);
	offer_review(&process->plan->trees);
	resume_hint_give(process->plan, hint);
	return outcome == 0 ? status : OUR_FAILURE;
}

/* Undoes what the launch has prepared. `helper' may be -1. */
static int
abandon(struct running *process, pid_t helper)
{
	close_fd(&process->channel);
	rpc_use(-1);
	wait_for(helper);
	monitor_end(&process->monitor, &process->session);
	return OUR_FAILURE;
}

int
launch(struct plan *plan)
{
	struct running process = { .plan = plan,
		.channel = -1,
		.session = session_enter(plan->project, &plan->trees) };

	/* The helper changes folder itself. */
	if (chdir("/") == -1)
		die_errno("/");
	if ((process.door = session_listen()) == -1)
		warning_errno("claude-safe-allow will not reach this session");
	network_open(&process.network, plan);
	allowed_prepare(plan);
	if (plan->walls.account) {
		session_grants_end(false);
		if (!session_grants_begin(&plan->session_grants))
			return OUR_FAILURE;
	}
	trace(plan,
	    "granting tools, and denying the siblings of the folders above");
	if (plan->walls.account && !grant_tools(&plan->tools))
		return OUR_FAILURE;
	trace(plan, "applying the deny list");
	if (!monitor_begin(&process.monitor, plan))
		return abandon(&process, -1);
	if (plan->walls.account)
		share_pipes();
	tell_claude(plan, process.monitor.pins);
	errands_open(&process.errands, plan);
	announce(plan);
	trace(plan, "starting the session helper");

	const struct helper helper = helper_start_session(plan->walls.account);
	AUTO_CLOSE int hint = -1;

	process.channel = helper.socket;
	if (helper.socket == -1)
		return abandon(&process, -1);
	if (!start(&process, &hint))
		return abandon(&process, helper.pid);
	trace(plan, "started");
	return attend(&process, helper.pid, hint);
}
