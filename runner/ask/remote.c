/*
 * A remote helper: see gitremote-helpers(7). git starts it for each of your
 * remotes. Where the launcher will not help, it goes the way that git would
 * have gone, and says what to ask for if that fails.
 */
#include <sys/socket.h>

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "channel/errand.h"
#include "runner/ask/ask.h"
#include "runner/ask/direct.h"

#define COMMAND_MAX 128

static struct reply
ask_about(const char *request, const char *remote)
{
	AUTO_FREE char *url_key = format("remote.%s.url", remote);
	AUTO_FREE char *push_key = format("remote.%s.pushurl", remote);
	AUTO_FREE char *url = git_value(url_key);
	AUTO_FREE char *pushurl = git_value(push_key);

	return ask(WORDS(request, remote, url, pushurl));
}

static int
explain(int status, const struct reply *refusal)
{
	if (status != 0)
		say("%s", refusal->text);
	return status;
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
connect_to(const char *remote, const char *url, const char *service)
{
	const bool pushes = equal(service, "git-receive-pack");
	const struct reply reply = pushes || equal(service, "git-upload-pack")
	    ? ask_about(pushes ? ASK_PUSH : ASK_FETCH, remote)
	    : (struct reply){ .refused = true,
		      .text = xstrdup("the launcher only fetches and pushes") };

	if (!reply.yes && (!reply.refused || is_http(url)))
		die("%s", reply.text);
	answer("\n");
	return reply.yes ? relay(reply.socket)
			 : explain(direct_connect(url, service), &reply);
}

int
remote_main(int argc, char **argv)
{
	char line[COMMAND_MAX];

	if (argc != 3)
		die("the remote %s has no URL", argc > 1 ? argv[1] : "");
	if (is_http(argv[2])) {
		const struct reply reply = ask_about(ASK_REMOTE, argv[1]);

		if (!reply.yes)
			return explain(direct_http(argv[1], argv[2]), &reply);
	}
	while (read_command(line)) {
		if (after(line, "connect git-") != NULL)
			return connect_to(
			    argv[1], argv[2], after(line, "connect "));
		answer(equal(line, "capabilities") ? "connect\n\n"
						   : "unsupported\n");
	}
	return 0;
}
