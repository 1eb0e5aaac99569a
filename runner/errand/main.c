/*
 * libexec/errand, which does one errand for a session. It runs as you, with no
 * terminal. The monitor starts it for each connection, and reads none itself.
 */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "channel/errand.h"
#include "channel/message.h"
#include "runner/errand/clipboard.h"
#include "runner/errand/errand.h"
#include "runner/errand/mirror.h"
#include "runner/errand/push.h"
#include "runner/errand/sign.h"

#define REQUEST_SECONDS 5
#define PNG "\x89PNG\r\n\x1a\n"

/* An owner of the clipboard may give its text whatever it is asked for. */
static int
errand_paste(const struct errand_request *request)
{
	size_t length;
	AUTO_FREE char *image = clipboard_read(&length);

	if (length < strlen(PNG) || memcmp(image, PNG, strlen(PNG)) != 0)
		fail("the clipboard has no PNG image of up to 64 MiB");
	reply(OUTCOME_YES, "");
	if (request->only_asks)
		return 0;

	AUTO_FREE char *subject = format("an image of %zu bytes", length);

	note_use(ERRAND_PASTE, subject);
	return write_all(STDIN_FILENO, image, length) == -1;
}

static const struct {
	int (*run)(const struct errand_request *);
	unsigned seconds;
	const char *purpose;
} errands[ERRANDS] = {
	[ERRAND_FETCH] = { errand_fetch, 3600, "to fetch with their login" },
	[ERRAND_PUSH] = { errand_push, 3600, "to push with their login" },
	[ERRAND_SIGN] = { errand_sign, 60, "to sign with their key" },
	[ERRAND_PASTE] = { errand_paste, 10, "to paste an image" },
};

/* We lead a process group, so this ends whatever we have started too. */
static void
give_up(int number)
{
	(void)number;
	kill(0, SIGKILL);
}

static bool
is_allowed(enum errand errand)
{
	AUTO_STRINGS struct strings names = { 0 };

	strings_split(&names, env(GIVEN_ERRANDS), " ");
	return strings_has(&names, errand_names[errand]) ||
	    (errand == ERRAND_FETCH &&
		strings_has(&names, errand_names[ERRAND_PUSH]));
}

/* The monitor's pipe has to reach the hook of a push, through git. */
static void
prepare(void)
{
	const int pipe = fcntl(STDOUT_FILENO, F_DUPFD, STDERR_FILENO + 1);
	AUTO_FREE char *number = format("%d", pipe);

	if (getsid(0) != getpid() || pipe == -1 ||
	    dup2(STDERR_FILENO, STDOUT_FILENO) == -1 ||
	    fcntl(STDIN_FILENO, F_SETFL, 0) == -1 ||
	    signal(SIGALRM, give_up) == SIG_ERR)
		die("errand is a helper; run claude-safe");
	set_variable(REPORT_VARIABLE, number);
}

int
main(int argc, char **argv)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	struct errand_request request;

	say_as("claude-safe", 1);
	if (argc == 2 && equal(argv[1], "pre-receive"))
		return push_hook();
	prepare();
	alarm(REQUEST_SECONDS);
	if (message_receive(STDIN_FILENO, &message, ERRAND_MAX) != 1 ||
	    message.kind != MSG_ERRAND ||
	    !request_parse(&message.words, &request))
		fail("that is no errand, or is larger than 1 MiB");
	close_fd(&message.fd);

	const enum errand errand = request.errand;

	if (!is_allowed(errand)) {
		report(REPORT_REFUSED + errand);
		refuse("ask the user to run claude-safe-allow --%s, %s%s",
		    errand_names[errand], errands[errand].purpose,
		    errand == ERRAND_FETCH && request.only_asks
			? "; or claude-safe-allow --push, to push too"
			: "");
	}
	alarm(errands[errand].seconds);
	return errands[errand].run(&request);
}
