/*
 * What git starts on its way to a remote: a remote helper, as in
 * gitremote-helpers(7), and two programs that only say what to ask for.
 */
#include <sys/socket.h>

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/run.h"
#include "base/say.h"
#include "channel/errand.h"
#include "runner/ask/ask.h"

#define COMMAND_MAX 128
/* ssh's status when it could not connect or log in. */
#define SSH_FAILED 255
/* spawn() does not search the session's PATH, where git has put its own folder.
 */
#define FROM_PATH "/bin/sh", "-c", "exec \"$@\"", "sh"
#define ADVICE \
	"to use the user's login for a remote, ask them to run claude-safe-allow --fetch, or claude-safe-allow --push"

static char *
git_value(const char *key)
{
	char *value;

	capture(WORDS(FROM_PATH, "git", "config", "--get", key),
	    &(struct run_options){ .no_input = true }, &value, NULL);
	value[strcspn(value, "\n")] = '\0';
	return value;
}

static struct reply
ask_about(const char *request, const char *remote)
{
	AUTO_FREE char *url_key = format("remote.%s.url", remote);
	AUTO_FREE char *push_key = format("remote.%s.pushurl", remote);
	AUTO_FREE char *url = git_value(url_key);
	AUTO_FREE char *pushurl = git_value(push_key);

	return ask(WORDS(request, remote, url, pushurl));
}

/* We read a byte at a time, since what follows is for the other end. */
static bool
read_command(char line[COMMAND_MAX])
{
	for (size_t i = 0; i < COMMAND_MAX; i++) {
		if (read(STDIN_FILENO, line + i, 1) != 1)
			return false;
		if (line[i] == '\n') {
			line[i] = '\0';
			return i > 0;
		}
	}
	return false;
}

static void
answer(const char *text)
{
	if (write_all(STDOUT_FILENO, text, strlen(text)) == -1)
		die_errno("git has gone");
}

/* git reports a conversation that breaks off, so errors are ignored here. */
static void *
send_input(void *socket)
{
	(void)pump(STDIN_FILENO, *(const int *)socket);
	(void)shutdown(*(const int *)socket, SHUT_WR);
	return NULL;
}

static int
relay(int socket)
{
	static int kept;
	pthread_t sender;

	kept = socket;
	if (pthread_create(&sender, NULL, send_input, &kept) != 0)
		die("cannot start a thread");
	return pump(socket, STDOUT_FILENO) == -1;
}

static int
connect_to(const char *remote, const char *service)
{
	const bool pushes = equal(service, "git-receive-pack");

	if (!pushes && !equal(service, "git-upload-pack"))
		die("the launcher only fetches and pushes; use the remote's URL in place of its name");

	const struct reply reply =
	    ask_about(pushes ? ASK_PUSH : ASK_FETCH, remote);

	if (!reply.yes)
		die("%s", reply.text);
	answer("\n");
	return relay(reply.socket);
}

/* Goes the way that git would have gone without us. */
static int
go_direct(const char *remote, const char *url, const char *advice)
{
	const int status =
	    run(WORDS(FROM_PATH, "git", "remote-http", remote, url), NULL);

	if (status != 0)
		say("%s", advice);
	return status;
}

int
remote_main(int argc, char **argv)
{
	char line[COMMAND_MAX];

	if (argc != 3)
		die("the remote %s has no URL", argc > 1 ? argv[1] : "");
	if (words_match(WORDS("http://*", "https://*"), argv[2])) {
		const struct reply reply = ask_about(ASK_REMOTE, argv[1]);

		if (!reply.yes)
			return go_direct(argv[1], argv[2], reply.text);
	}
	while (read_command(line)) {
		if (after(line, "connect git-") != NULL)
			return connect_to(argv[1], after(line, "connect "));
		answer(equal(line, "capabilities") ? "connect\n\n"
						   : "unsupported\n");
	}
	return 0;
}

int
ssh_main(int argc, char **argv)
{
	AUTO_STRINGS struct strings words = { 0 };

	(void)argc;
	strings_add_all(&words, WORDS(FROM_PATH));
	strings_add_all(&words, (const char *const *)argv);

	const int status = run(strings_words(&words), NULL);

	if (status == SSH_FAILED)
		say(ADVICE);
	return status;
}

int
login_main(int argc, char **argv)
{
	if (argc == 2 && equal(argv[1], "get"))
		say(ADVICE);
	return 0;
}
