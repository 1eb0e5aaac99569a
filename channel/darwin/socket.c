#include <sys/socket.h>
#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/say.h"
#include "channel/socket.h"

/*
 * The most descriptors that one message can carry. The kernel installs all that
 * were sent, even those that do not fit the receiver's buffer, so ours has room
 * for all.
 */
#define PASSED_MAX 512
#define RECEIPT_MS 10000

static int
close_on_exec(int fd)
{
	if (fd != -1 && fcntl(fd, F_SETFD, FD_CLOEXEC) == -1)
		close_fd(&fd);
	return fd;
}

int
socket_new(int family)
{
	return close_on_exec(socket(family, SOCK_STREAM, 0));
}

void
socket_pair(int fds[2])
{
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == -1 ||
	    close_on_exec(fds[0]) == -1 || close_on_exec(fds[1]) == -1)
		die_errno("socketpair");
}

/* On macOS the new socket inherits O_NONBLOCK, so we clear that flag. */
int
socket_accept(int listener)
{
	int fd = close_on_exec(accept(listener, NULL, NULL));

	if (fd != -1 && fcntl(fd, F_SETFL, 0) == -1)
		close_fd(&fd);
	return fd;
}

int
socket_peer(int socket, uid_t *uid)
{
	gid_t gid;

	return getpeereid(socket, uid, &gid);
}

/* With no room for the descriptors, the kernel refuses instead of waiting. */
static ssize_t
send_with(int socket, const void *data, size_t length, int first, int second)
{
	struct pollfd room = { .fd = socket, .events = POLLOUT };
	ssize_t sent;

	do
		sent = socket_send_with(socket, data, length, first, second);
	while (sent == -1 && errno == EMSGSIZE && poll(&room, 1, -1) == 1);
	return sent;
}

/*
 * The kernel collects a socket that only a message in flight refers to, and
 * shuts it for reading. So we keep ours open until it has arrived. We learn
 * that from a pipe that is sent along, which socket_receive() closes.
 */
ssize_t
socket_send(int socket, const void *data, size_t length, int fd)
{
	struct stat st;
	int ends[2];

	if (fd == -1 || fstat(fd, &st) == -1 || !S_ISSOCK(st.st_mode))
		return send_with(socket, data, length, fd, -1);
	make_pipe(ends);

	AUTO_CLOSE int receipt = ends[0];
	struct pollfd closed = { .fd = receipt, .events = POLLIN };
	const ssize_t sent = send_with(socket, data, length, fd, ends[1]);

	close_fd(&ends[1]);
	while (sent > 0 && poll(&closed, 1, RECEIPT_MS) == -1 && errno == EINTR)
		continue;
	return sent;
}

ssize_t
socket_receive(int socket, void *data, size_t length, int *fd)
{
	struct iovec part = { data, length };
	union {
		struct cmsghdr head;
		char space[CMSG_SPACE(PASSED_MAX * sizeof(int))];
	} control = { .space = { 0 } };
	struct msghdr header = { .msg_iov = &part,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control) };
	const ssize_t got = recvmsg(socket, &header, 0);

	if (got == -1 || control.head.cmsg_level != SOL_SOCKET ||
	    control.head.cmsg_type != SCM_RIGHTS)
		return got;
	for (size_t at = CMSG_LEN(0);
	     at + sizeof(int) <= control.head.cmsg_len &&
	     at + sizeof(int) <= header.msg_controllen;
	     at += sizeof(int)) {
		int received;

		memcpy(&received, control.space + at, sizeof(received));
		if (*fd == -1)
			*fd = close_on_exec(received);
		else
			close_fd(&received);
	}
	return got;
}
