/* Unix stream sockets. Every descriptor made here closes on exec. */
#pragma once

#include <sys/types.h>

int socket_new(int family);
void socket_pair(int fds[2]);
int socket_listen(const char *path);
int socket_connect(const char *path);
int socket_accept(int listener);
int socket_peer(int socket, uid_t *);

/*
 * Sends data and a descriptor, which may be -1, and raises no SIGPIPE. On
 * macOS, sending a socket waits until the peer has received it.
 */
ssize_t socket_send(int socket, const void *, size_t, int fd);
/* Only for socket_send(). Either `second' or both descriptors may be -1. */
ssize_t socket_send_with(
    int socket, const void *, size_t, int first, int second);
/* A descriptor that comes along is kept if `*fd' is -1, and closed if not. */
ssize_t socket_receive(int socket, void *, size_t, int *fd);
