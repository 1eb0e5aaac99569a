/* connect HOST PORT: ssh's ProxyCommand in a session. */
#include <sys/socket.h>

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "network/settings.h"
#include "network/tcp.h"

#define ANSWER_MAX 2048

static int proxy;

/* We read a byte at a time, since what follows the answer is for ssh. */
static void
await_tunnel(void)
{
	char answer[ANSWER_MAX] = "";

	for (size_t i = 0; !ends_with(answer, "\r\n\r\n"); i++)
		if (i + 1 == sizeof(answer) || read(proxy, answer + i, 1) != 1)
			die("the session's proxy does not answer");
	answer[strcspn(answer, "\r")] = '\0';
	if (after(answer, "HTTP/1.1 200 ") != NULL)
		return;

	const char *reason = strstr(answer, ": ");

	die("%s", reason != NULL ? reason + strlen(": ") : answer);
}

/*
 * Errors are ignored here, since the main thread reports how the tunnel ended.
 */
static void *
send_input(void *unused)
{
	(void)pump(STDIN_FILENO, proxy);
	(void)shutdown(proxy, SHUT_WR);
	return unused;
}

int
main(int argc, char **argv)
{
	struct target target;
	pthread_t sender;

	say_as("claude-safe", 1);
	if (argc != 3)
		die("usage: connect HOST PORT");

	AUTO_FREE char *given = strchr(argv[1], ':') != NULL
	    ? format("[%s]:%s", argv[1], argv[2])
	    : format("%s:%s", argv[1], argv[2]);

	if (!target_parse(given, 0, &target))
		die("%s is not a host and port", given);

	AUTO_FREE char *pass = env(PASS_VARIABLE) != NULL
	    ? format("Proxy-Authorization: %s\r\n", env(PASS_VARIABLE))
	    : xstrdup("");
	AUTO_FREE char *request = format(
	    "CONNECT %s:%u HTTP/1.1\r\n%s\r\n", target.host, target.port, pass);
	uint16_t port = PROXY_PORT;

	if (env(PORT_VARIABLE) != NULL &&
	    !port_parse(env(PORT_VARIABLE), &port))
		die("%s is not a port", PORT_VARIABLE);
	proxy = loopback_connect(port);
	if (proxy == -1 || write_all(proxy, request, strlen(request)) == -1)
		die_errno("cannot reach the session's proxy");
	await_tunnel();
	if (pthread_create(&sender, NULL, send_input, NULL) != 0)
		die("cannot start a thread");
	if (pump(proxy, STDOUT_FILENO) == -1)
		die_errno("%s", given);
	return 0;
}
