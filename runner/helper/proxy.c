#include <signal.h>

#include "base/say.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "channel/sudo.h"
#include "runner/helper/proxy.h"

pid_t
proxy_start(int launcher, int *way)
{
	AUTO_FREE char *program = helper_path("proxy");
	AUTO_MESSAGE struct message control = NO_MESSAGE;
	int ends[2];

	if (message_receive(launcher, &control, REPLY_MAX) != 1 ||
	    control.kind != MSG_NETWORK || control.fd == -1)
		die("malformed request");
	socket_pair(ends);

	const struct run_options how = { .environment = WORDS(NULL),
		.input = control.fd,
		.output = ends[0] };
	const pid_t pid = spawn(WORDS(program), &how);

	if (pid == -1)
		die_errno("cannot start %s", program);
	close_fd(&ends[0]);
	*way = ends[1];
	return pid;
}

void
proxy_stop(pid_t pid)
{
	if (pid > 0 && kill(pid, SIGKILL) == 0)
		wait_for(pid);
}
