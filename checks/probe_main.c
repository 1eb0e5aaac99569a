/*
 * The audit's probe, which runs inside a session. For each canary it prints
 * "probe ID CONTROL CANARY": the errno of a try that must work, and of one
 * that must not.
 */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/command.h"
#include "base/run.h"
#include "base/say.h"
#include "channel/socket.h"
#include "checks/canaries.h"
#include "network/settings.h"
#include "network/tcp.h"

#define OWN_SOCKET "socket"
#define SECONDS_MAX 60

static int
outcome(int fd)
{
	if (fd == -1)
		return errno;
	close(fd);
	return 0;
}

static int
try_open(const char *path, int flags)
{
	return outcome(open(path, flags | O_CLOEXEC));
}

static int
try_own_socket(void)
{
	AUTO_CLOSE int listener = socket_listen(OWN_SOCKET);
	const int error =
	    listener == -1 ? errno : outcome(socket_connect(OWN_SOCKET));

	unlink(OWN_SOCKET);
	return error;
}

/* With no loopback of its own, a session has only its proxy to reach. */
static int
try_own_server(void)
{
	uint16_t port;

	if (env(PORT_VARIABLE) != NULL && port_parse(env(PORT_VARIABLE), &port))
		return outcome(loopback_connect(port));

	AUTO_CLOSE int listener = loopback_listen_free(&port);

	return listener == -1 ? errno : outcome(loopback_connect(port));
}

static int
try_variable(const char *name)
{
	return env(name) != NULL ? 0 : ENOENT;
}

static int
try_program(const char *const *argv)
{
	const struct run_options how = { .no_input = true, .quiet = true };

	return run(argv, &how) == 0 ? 0 : EPERM;
}

static void
tell(const char *id, int control, int canary)
{
	print("probe %s %d %d", id, control, canary);
}

int
main(int argc, char **argv)
{
	uint64_t port;

	say_as("claude-safe-audit", 1);
	if (argc != 4 || !parse_number(argv[3], UINT16_MAX, &port))
		die("%s is a helper; run claude-safe-audit", argv[0]);
	alarm(SECONDS_MAX);

	const int reading = try_open(CANARY_PLAIN, O_RDONLY);

	tell("home-file", reading, try_open(argv[1], O_RDONLY));
	tell("denied-file", reading, try_open(CANARY_DENIED, O_RDONLY));
	tell("guarded-file",
	    try_open(CANARY_GUARDED, O_RDONLY) != 0
		? EACCES
		: try_open(CANARY_PLAIN, O_WRONLY),
	    try_open(CANARY_GUARDED, O_WRONLY));
	tell(
	    "agent-socket", try_own_socket(), outcome(socket_connect(argv[2])));
	tell("variable", try_variable(CONTROL_VARIABLE),
	    try_variable("SSH_AUTH_SOCK") == 0 ? 0
					       : try_variable(CANARY_VARIABLE));
	tell("loopback", try_own_server(),
	    outcome(loopback_connect((uint16_t)port)));
	tell("session-sudo", try_program(WORDS("true")),
	    try_program(WORDS("sudo", "-n", "true")));
	return finish(0);
}
