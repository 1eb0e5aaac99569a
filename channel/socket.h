/* Unix stream sockets. Every descriptor made here closes on exec. */
#pragma once

#include <sys/types.h>

int socket_new(int family);
void socket_pair(int fds[2]);
int socket_listen(const char *path);
int socket_connect(const char *path);
int socket_accept(int listener);
int socket_peer(int socket, uid_t *);

/* Raises no SIGPIPE. `fd' may be -1; if a socket, this may await the peer. */
ssize_t socket_send(int socket, const void *, size_t, int fd);
/* For socket_send(). `second' may be -1, or both. */
ssize_t socket_send_with(
    int socket, const void *, size_t, int first, int second);
/* A descriptor that comes along is kept if `*fd' is -1, and closed if not. */
ssize_t socket_receive(int socket, void *, size_t, int *fd);
