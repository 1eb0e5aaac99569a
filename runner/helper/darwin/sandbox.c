/*
 * sandbox.h and calls.h with Seatbelt. init stays outside, beyond the reach of
 * the session's signals, and starts the program through sandbox-exec.
 */
#include <sys/param.h>
#include <sys/socket.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/socket.h"
#include "channel/status.h"
#include "channel/sudo.h"
#include "runner/helper/calls.h"
#include "runner/helper/darwin/survivors.h"
#include "runner/helper/sandbox.h"

/* The session's temporary folder, once we have made it. */
static const char *scratch;

static void
remove_scratch(void)
{
	static const int apples[] = { _CS_DARWIN_USER_TEMP_DIR,
		_CS_DARWIN_USER_CACHE_DIR, _CS_DARWIN_USER_DIR };
	AUTO_STRINGS struct strings argv = { 0 };
	char folder[PATH_MAX];

	strings_add_all(&argv, WORDS("rm", "-rf", scratch));
	for (size_t i = 0; i < COUNT(apples); i++)
		if (confstr(apples[i], folder, sizeof(folder)) > 0)
			strings_take(
			    &argv, path_join(folder, path_name(scratch)));
	if (run(strings_words(&argv), NULL) != 0)
		warning("some temporary files remain in %s", scratch);
}

/* This runs through atexit(3), so also when the helper calls die(). */
static void
clear_away(void)
{
	survivors_kill(path_name(scratch));
	remove_scratch();
}

static void
make_scratch(const struct request *request)
{
	const char *path = request->settings[SET_SCRATCH];

	if (path == NULL || request->settings[SET_PROFILE] == NULL)
		die("malformed request");
	if (mkdir(path, S_IRWXU) == -1)
		die_errno("%s", path);
	scratch = path;

	AUTO_CLOSE int folder = open_beneath(AT_FDCWD, path, O_RDONLY);

	/*
	 * The folder starts with /tmp's group, wheel, which new files would
	 * inherit.
	 */
	if (atexit(clear_away) == -1 || folder == -1 ||
	    fchown(folder, (uid_t)-1, getgid()) == -1)
		die_errno("%s", path);
	for (size_t i = 0; i < request->view.count; i++) {
		const struct step *step = &request->view.items[i];

		if (step->kind == VIEW_DATA && path_below(step->path, path) &&
		    replace_file(folder, path_name(step->path), step->value,
			strlen(step->value), S_IRUSR) == -1)
			die_errno("%s", step->path);
	}
}

static void
add_sandbox_exec(struct strings *argv, const char *profile)
{
	char path[MAXPATHLEN];

	strings_add(argv, "/usr/bin/sandbox-exec");
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		strings_add(argv, "-D");
		strings_addf(argv, "FD%d=%s", fd,
		    fcntl(fd, F_GETPATH, path) == 0 ? path : "/dev/null");
	}
	strings_add_all(argv, WORDS("-p", profile));
}

static bool
has_login(const struct request *request)
{
	const char *folder =
	    request_getenv(request, "CLAUDE_SECURESTORAGE_CONFIG_DIR");
	AUTO_FREE char *stored =
	    folder != NULL ? path_join(folder, ".credentials.json") : NULL;
	AUTO_FREE char *console =
	    folder != NULL ? path_join(folder, "console.json") : NULL;

	for (size_t i = 0; i < request->environment.count; i++)
		if (words_match(
			WORDS("ANTHROPIC_API_KEY=?*", "ANTHROPIC_AUTH_TOKEN=?*",
			    "CLAUDE_CODE_OAUTH_*=?*", "CLAUDE_CODE_USE_*=?*"),
			request->environment.items[i]))
			return true;
	return folder != NULL && (exists(stored) || exists(console));
}

/*
 * The launcher cannot give this hint, since only the runner can see the stored
 * login. A shell in /bin needs none.
 */
static void
hint_at_login(const struct request *request)
{
	if (request->settings[SET_NETWORK] != NULL &&
	    !path_below(request->argv.items[0], "/bin") && !has_login(request))
		say("/login cannot work here; to log in, run claude setup-token, "
		    "and export the result as CLAUDE_CODE_OAUTH_TOKEN");
}

void
sandbox_start(struct sandbox *sandbox, const struct request *request)
{
	const struct run_options bare = { .environment = WORDS(NULL),
		.folder = "/" };
	AUTO_MESSAGE struct message greeting = NO_MESSAGE;
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_FREE char *init = helper_path("init");
	struct request wrapped = *request;
	int ends[2];

	hint_at_login(request);
	if (request->settings[SET_CONFINE] != NULL) {
		make_scratch(request);
		add_sandbox_exec(&argv, request->settings[SET_PROFILE]);
	}
	strings_add_all(&argv, strings_words(&request->argv));
	wrapped.argv = argv;
	socket_pair(ends);

	AUTO_FREE char *number = format("%d", ends[1]);

	*sandbox = (struct sandbox){ .socket = ends[0], .view = -1 };
	if (fcntl(ends[1], F_SETFD, 0) == -1 ||
	    (sandbox->pid = spawn(WORDS(init, number), &bare)) == -1)
		die_errno("run claude-safe-install: %s", init);
	close_fd(&ends[1]);
	if (request_send(sandbox->socket, &wrapped) == -1 ||
	    message_receive(sandbox->socket, &greeting, REPLY_MAX) != 1)
		die("the session did not start");
}

/* init takes the hang-up as its order to kill the program. */
int
sandbox_end(const struct sandbox *sandbox)
{
	(void)shutdown(sandbox->socket, SHUT_RDWR);

	const int status = wait_for(sandbox->pid);

	if (scratch != NULL)
		survivors_kill(path_name(scratch));
	return sandbox->ending ? status : OUR_FAILURE;
}

/*
 * A profile cannot change once it is applied. It holds the pins of the launch,
 * and later files have only their ACLs.
 */
void
sandbox_mount(struct sandbox *sandbox, const struct message *message)
{
	(void)sandbox;
	(void)message;
}

void
sandbox_pin(struct sandbox *sandbox, const struct message *message)
{
	(void)sandbox;
	(void)message;
}

/* Nothing on macOS can intercept a call, so init sends no listener. */
void
calls_serve(struct calls *calls, int launcher, short events)
{
	(void)launcher;
	(void)events;
	close_fd(&calls->listener);
}

void
calls_answer(struct calls *calls, const struct message *message)
{
	(void)calls;
	(void)message;
}
