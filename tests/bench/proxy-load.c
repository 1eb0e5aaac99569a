/*
 * proxy-load serve PORT           answers each number with that many bytes
 * proxy-load measure PROXY PORT   tunnels to that server through a proxy
 */
#include <sys/socket.h>

#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "network/target.h"
#include "network/tcp.h"

#define BULK ((uint64_t)2 << 30)
#define TUNNELS 3000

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

static double
seconds_for(unsigned times, uint16_t proxy, uint16_t port, uint64_t size)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	while (times-- > 0)
		fetch(proxy, port, size);
	clock_gettime(CLOCK_MONOTONIC, &end);
	return (double)(end.tv_sec - start.tv_sec) +
	    (double)(end.tv_nsec - start.tv_nsec) / 1e9;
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
		die("usage: proxy-load serve PORT | measure PROXY PORT");

	const double bulk = seconds_for(1, proxy, port, BULK);

	print("%.0f MB/s, %.0f tunnels/s", (double)BULK / 1e6 / bulk,
	    TUNNELS / seconds_for(TUNNELS, proxy, port, 1));
	return 0;
}
