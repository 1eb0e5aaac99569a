#include <sys/stat.h>
#include <sys/wait.h>

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/socket.h"
#include "channel/sudo.h"

/* How often we check whether sudo has exited, while waiting for the helper. */
#define GLANCE_MS 50

const char *
helper_folder(void)
{
	static const char *folder;

	if (folder == NULL && (folder = realpath(PKGLIBEXECDIR, NULL)) == NULL)
		die_errno("run make install first: %s", PKGLIBEXECDIR);
	return folder;
}

char *
helper_path(const char *name)
{
	return path_join(helper_folder(), name);
}

/* Anyone can connect to the socket, so we hang up on every peer but `uid'. */
static int
await(int listener, uid_t uid, pid_t child)
{
	struct pollfd waiting = { .fd = listener, .events = POLLIN };

	while (waitpid(child, NULL, WNOHANG) == 0) {
		uid_t peer;

		if (poll(&waiting, 1, GLANCE_MS) != 1)
			continue;

		AUTO_CLOSE int socket = socket_accept(listener);

		if (socket != -1 && socket_peer(socket, &peer) == 0 &&
		    peer == uid)
			return steal_fd(&socket);
	}
	return -1;
}

static struct helper
start(const char *const *before, const char *name, uid_t uid,
    const struct run_options *how)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *address = format("/tmp/claude-safe.%s", token);
	AUTO_STRINGS struct strings argv = { 0 };
	struct helper helper = { -1, -1 };

	strings_add_all(&argv, before);
	strings_take(&argv, helper_path(name));
	strings_add(&argv, address);
	strings_addf(&argv, "%u", getuid());

	AUTO_CLOSE int listener = socket_listen(address);

	if (listener == -1) {
		warning_errno("cannot listen at %s", address);
		return helper;
	}
	if (chmod(address, 0666) == 0)
		helper.pid = spawn(strings_words(&argv), how);
	if (helper.pid == -1)
		warning_errno("cannot start %s", argv.items[0]);
	else
		helper.socket = await(listener, uid, helper.pid);
	unlink(address);
	return helper;
}

struct helper
helper_try_as_runner(const char *name, const struct run_options *how)
{
	const struct helper helper =
	    start(WORDS("sudo", "-n", "-u", runner()->name, "--"), name,
		runner()->uid, how);

	if (helper.socket == -1)
		say("cannot run as %s through sudo; run claude-safe-install, "
		    "or use --no-account",
		    runner()->name);
	return helper;
}

struct helper
helper_as_runner(const char *name, const struct run_options *how)
{
	const struct helper helper = helper_try_as_runner(name, how);

	if (helper.socket == -1)
		die("%s/%s did not start", helper_folder(), name);
	return helper;
}

struct helper
helper_start_session(bool as_runner)
{
	if (as_runner)
		return helper_try_as_runner("session", NULL);

	const struct helper helper =
	    start(WORDS(NULL), "session", getuid(), NULL);

	if (helper.socket == -1)
		say("%s/session did not start; install claude-safe again",
		    helper_folder());
	return helper;
}

int
helper_connect(int argc, char **argv, uid_t *caller)
{
	uint64_t expected;

	if (argc != 3 || !parse_number(argv[2], UINT32_MAX, &expected))
		die("%s is a helper; run claude-safe", argv[0]);

	const int socket = socket_connect(argv[1]);

	if (socket == -1 || socket_peer(socket, caller) == -1)
		die_errno("cannot reach the launcher at %s", argv[1]);
	if (*caller != expected)
		die("%s is not the launcher's socket", argv[1]);
	return socket;
}
