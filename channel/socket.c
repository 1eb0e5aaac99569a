#include <sys/socket.h>
#include <sys/un.h>

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "channel/socket.h"

static int
open_at(const char *path, struct sockaddr_un *address)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	if (strlen(path) >= sizeof(address->sun_path)) {
		errno = ENAMETOOLONG;
		return -1;
	}
	memcpy(address->sun_path, path, strlen(path) + 1);
	return socket_new(AF_UNIX);
}

int
socket_listen(const char *path)
{
	struct sockaddr_un address;
	int fd = open_at(path, &address);

	if (fd != -1 &&
	    (bind(fd, (struct sockaddr *)&address, sizeof(address)) == -1 ||
		listen(fd, SOMAXCONN) == -1))
		close_fd(&fd);
	return fd;
}

int
socket_connect(const char *path)
{
	struct sockaddr_un address;
	int fd = open_at(path, &address);

	if (fd != -1 &&
	    connect(fd, (struct sockaddr *)&address, sizeof(address)) == -1)
		close_fd(&fd);
	return fd;
}

ssize_t
socket_send_with(
    int socket, const void *data, size_t length, int first, int second)
{
	const int fds[] = { first, second };
	const size_t size = second != -1 ? sizeof(fds) : sizeof(first);
	struct iovec part = { (void *)data, length };
	struct msghdr header = { .msg_iov = &part, .msg_iovlen = 1 };
	union {
		struct cmsghdr align;
		char space[CMSG_SPACE(sizeof(fds))];
	} control = { .space = { 0 } };

	if (first != -1) {
		header.msg_control = &control;
		header.msg_controllen = CMSG_SPACE(size);
		control.align.cmsg_level = SOL_SOCKET;
		control.align.cmsg_type = SCM_RIGHTS;
		control.align.cmsg_len = CMSG_LEN(size);
		memcpy(control.space + CMSG_LEN(0), fds, size);
	}
	return sendmsg(socket, &header, MSG_NOSIGNAL);
}
