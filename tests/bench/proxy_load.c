/*
 * proxy-load serve PORT          answers each number with that many bytes
 * proxy-load bulk PROXY PORT     fetches a gigabyte from it, through a proxy
 * proxy-load tunnels PROXY PORT  fetches one byte, 2,000 times
 * proxy-load crowd PROXY PORT    the same, eight at a time
 */
#include <sys/socket.h>
#include <sys/wait.h>

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "network/target.h"
#include "network/tcp.h"

#define BULK ((uint64_t)1 << 30)
#define CROWD 8
#define TUNNELS 2000

static char data[1 << 18];

static _Noreturn void
serve(uint16_t port)
{
	const int listener = loopback_listen(AF_INET, port);

	if (listener == -1 || fcntl(listener, F_SETFL, 0) == -1)
		die_errno("listen");
	for (;;) {
		AUTO_CLOSE int client = accept(listener, NULL, NULL);
		uint64_t left;

		if (read(client, &left, sizeof(left)) != sizeof(left))
			continue;
		for (size_t n; left > 0; left -= n) {
			n = left < sizeof(data) ? left : sizeof(data);
			if (write_all(client, data, n) == -1)
				break;
		}
	}
}

static void
fetch(uint16_t proxy, uint16_t port, uint64_t size)
{
	AUTO_CLOSE int fd = loopback_connect(proxy);
	AUTO_FREE char *request =
	    format("CONNECT 127.0.0.1:%u HTTP/1.1\r\n\r\n", port);
	char answer[512] = "";
	ssize_t got;

	if (fd == -1 || write_all(fd, request, strlen(request)) == -1)
		die_errno("proxy");
	for (size_t at = 0; !ends_with(answer, "\r\n\r\n"); at += (size_t)got)
		if ((got = read(fd, answer + at, sizeof(answer) - at - 1)) <= 0)
			die("no tunnel: %s", answer);
	if (write_all(fd, &size, sizeof(size)) == -1)
		die_errno("write");
	while ((got = read(fd, data, sizeof(data))) > 0)
		size -= (uint64_t)got;
	if (size != 0)
		die("bytes were lost");
}

static void
tunnels(uint16_t proxy, uint16_t port, int clients)
{
	for (int client = 0; client < clients; client++) {
		const pid_t pid = fork();

		if (pid == -1)
			die_errno("fork");
		if (pid != 0)
			continue;
		for (int i = 0; i < TUNNELS / clients; i++)
			fetch(proxy, port, 1);
		_exit(0);
	}
	for (int status; wait(&status) != -1;)
		if (status != 0)
			die("a client failed");
}

int
main(int argc, char **argv)
{
	uint16_t proxy, port;

	say_as("proxy-load", 1);
	if (argc == 3 && equal(argv[1], "serve") && port_parse(argv[2], &port))
		serve(port);
	if (argc != 4 || !port_parse(argv[2], &proxy) ||
	    !port_parse(argv[3], &port))
		die("usage: proxy-load serve PORT | bulk|tunnels|crowd PROXY PORT");
	if (equal(argv[1], "bulk"))
		fetch(proxy, port, BULK);
	else
		tunnels(proxy, port, equal(argv[1], "crowd") ? CROWD : 1);
	return 0;
}
