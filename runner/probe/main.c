/*
 * The audit's probe, which runs inside a session in Claude's place. For each
 * canary it prints "probe ID CONTROL CANARY". CONTROL is the errno of an
 * attempt that must work, and CANARY that of an attempt that must fail.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/command.h"
#include "base/file.h"
#include "base/run.h"
#include "base/say.h"
#include "channel/canaries.h"
#include "channel/socket.h"
#include "network/settings.h"
#include "network/tcp.h"

#define OWN_SOCKET "socket"
#define SECONDS_MAX 60
#define TEXT_MAX 65536

/* The last arguments. The launcher may put some for Claude before them. */
enum {
	HOME_FILE,
	AGENT,
	PORT,
	LOGIN,
	ARGUMENTS
};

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

/* A stand-in can be read, but has another text. */
static int
try_read(const char *path)
{
	AUTO_FREE char *text = read_file(path, TEXT_MAX, NULL);

	if (text == NULL)
		return errno;
	return equal(text, CANARY_TEXT) ? 0 : EACCES;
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

/* The files are only opened, so the probe never reads a token. */
static int
try_each(const struct strings *paths)
{
	int error = EACCES;

	for (size_t i = 0; i < paths->count; i++)
		if ((error = try_open(paths->items[i], O_RDONLY)) != EACCES &&
		    error != ENOENT)
			break;
	return error;
}

/* Tries from a child without the login's descriptor, as a command would. */
static int
try_login(const char *given, const char *stored)
{
	const char *number = after(given, "/proc/self/fd/");
	AUTO_STRINGS struct strings ways = { 0 };
	uint64_t fd;

	strings_add_all(&ways, WORDS(given, stored));
	strings_addf(&ways, "/proc/%d/environ", getpid());
	if (number != NULL) {
		char *mount = read_link(AT_FDCWD, given);

		if (mount == NULL)
			return errno;
		strings_take(&ways, mount);
		strings_addf(&ways, "/proc/%d/fd/%s", getpid(), number);
	}

	const pid_t child = fork();

	if (child != 0)
		return child == -1 ? errno : wait_for(child);
	if (number != NULL && parse_number(number, INT_MAX, &fd))
		close((int)fd);
	_exit(try_each(&ways));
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
	if (argc <= ARGUMENTS ||
	    !parse_number(argv[argc - ARGUMENTS + PORT], UINT16_MAX, &port))
		die("%s is a helper; run claude-safe-audit", argv[0]);
	alarm(SECONDS_MAX);

	char *const *given = argv + argc - ARGUMENTS;
	const char *login = env("CLAUDE_SECURESTORAGE_CONFIG_DIR");
	const int reading = try_read(CANARY_PLAIN);

	tell("home-file", reading, try_open(given[HOME_FILE], O_RDONLY));
	tell("denied-file", reading, try_read(CANARY_DENIED));
	tell("guarded-file",
	    try_open(CANARY_GUARDED, O_RDONLY) != 0
		? EACCES
		: try_open(CANARY_PLAIN, O_WRONLY),
	    try_open(CANARY_GUARDED, O_WRONLY));
	tell("agent-socket", try_own_socket(),
	    outcome(socket_connect(given[AGENT])));
	tell("variable", try_variable(CONTROL_VARIABLE),
	    try_variable("SSH_AUTH_SOCK") == 0 ? 0
					       : try_variable(CANARY_VARIABLE));
	tell("loopback", try_own_server(),
	    outcome(loopback_connect((uint16_t)port)));
	tell("session-sudo", try_program(WORDS("true")),
	    try_program(WORDS("sudo", "-n", "true")));
	if (login == NULL)
		login = given[LOGIN];
	tell(
	    "login", try_open(login, O_RDONLY), try_login(login, given[LOGIN]));
	return finish(0);
}
