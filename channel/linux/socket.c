#include <sys/socket.h>

#include <string.h>

#include "base/say.h"
#include "channel/socket.h"

int
socket_new(int family)
{
	return socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

void
socket_pair(int fds[2])
{
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) == -1)
		die_errno("socketpair");
}

int
socket_accept(int listener)
{
	return accept4(listener, NULL, NULL, SOCK_CLOEXEC);
}

int
socket_peer(int socket, uid_t *uid)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == -1)
		return -1;
	*uid = peer.uid;
	return 0;
}

ssize_t
socket_send(int socket, const void *data, size_t length, int fd)
{
	return socket_send_with(socket, data, length, fd, -1);
}

ssize_t
socket_receive(int socket, void *data, size_t length, int *fd)
{
	struct iovec part = { data, length };
	union {
		struct cmsghdr align;
		char space[CMSG_SPACE(sizeof(int))];
	} control = { .space = { 0 } };
	/* There is room for one descriptor; the kernel closes any more. */
	struct msghdr header = { .msg_iov = &part,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = CMSG_LEN(sizeof(int)) };
	const ssize_t got = recvmsg(socket, &header, MSG_CMSG_CLOEXEC);
	int received;

	if (got == -1 || control.align.cmsg_level != SOL_SOCKET ||
	    control.align.cmsg_type != SCM_RIGHTS ||
	    control.align.cmsg_len != CMSG_LEN(sizeof(int)))
		return got;
	memcpy(&received, control.space + CMSG_LEN(0), sizeof(received));
	if (*fd == -1)
		*fd = received;
	else
		close_fd(&received);
	return got;
}
