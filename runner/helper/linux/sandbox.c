/* Starting and ending a session on Linux, with bubblewrap. */
#include <sys/prctl.h>
#include <sys/wait.h>

#include <fcntl.h>
#include <signal.h>

#include "base/file.h"
#include "base/say.h"
#include "channel/image.h"
#include "channel/socket.h"
#include "channel/status.h"
#include "channel/sudo.h"
#include "runner/helper/linux/view.h"
#include "runner/helper/sandbox.h"
#include "runner/sandbox/linux/bwrap.h"
#include "runner/sandbox/linux/children.h"

#define PROC_FILE_MAX 4096

static _Noreturn void
explain_failure(void)
{
	AUTO_FREE char *restricted =
	    read_file("/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
		PROC_FILE_MAX, NULL);

	if (restricted != NULL && *restricted == '1')
		die("bubblewrap cannot make the view, as AppArmor restricts user namespaces here; "
		    "run claude-safe-install to add our profile, or use --no-confine");
	die("bubblewrap cannot make the view. It needs user namespaces, which a sysctl, AppArmor or a container "
	    "may forbid; run claude-safe-install, or use --no-confine");
}

void
sandbox_start(struct sandbox *sandbox, const struct request *request)
{
	const struct run_options bare = { .environment = WORDS(NULL),
		.folder = "/" };
	const bool confined = request->settings[SET_CONFINE] != NULL;
	AUTO_MESSAGE struct message greeting = NO_MESSAGE;
	AUTO_STRINGS struct strings argv = { 0 };
	struct bwrap_data data = { 0 };
	int ends[2];

	/* Orphans come to us, so that none is missed at the end. */
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) == -1)
		die_errno("prctl");
	socket_pair(ends);
	if (fcntl(ends[1], F_SETFD, 0) == -1)
		die_errno("cannot prepare the sandbox");
	if (confined)
		bwrap_command(request, &data, &argv);
	if (request->settings[SET_IMAGE] != NULL)
		strings_add_all(&argv, HOST_COMMAND("init"));
	else
		strings_take(&argv, helper_path("init"));
	strings_addf(&argv, "%d", ends[1]);
	if (request->settings[SET_DEBUG] != NULL) {
		AUTO_FREE char *command = strings_join(&argv, " ");

		say("%s", command);
	}
	*sandbox = (struct sandbox){ .pid = spawn(strings_words(&argv), &bare),
		.socket = ends[0] };
	if (sandbox->pid == -1)
		die_errno("run claude-safe-install: %s", argv.items[0]);
	close_fd(&ends[1]);
	bwrap_data_close(&data);
	if (request_send(sandbox->socket, request) == -1 ||
	    message_receive(sandbox->socket, &greeting, REPLY_MAX) != 1) {
		wait_for(sandbox->pid);
		if (confined)
			explain_failure();
		die("the session did not start");
	}
	sandbox->view = steal_fd(&greeting.fd);
	if (confined && request->settings[SET_ROOT] == NULL)
		view_finish(sandbox->view, request);
}

int
sandbox_end(const struct sandbox *sandbox)
{
	const int status =
	    sandbox->ending ? wait_for(sandbox->pid) : OUR_FAILURE;

	children_end();
	return status;
}
