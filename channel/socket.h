/* Unix stream sockets. Every descriptor made here closes on exec. */
#pragma once

#include <sys/types.h>

int socket_new(int family);
void socket_pair(int fds[2]);
int socket_listen(const char *path);
int socket_connect(const char *path);
int socket_accept(int listener);
int socket_peer(int socket, uid_t *);

/* Raises no SIGPIPE. `fd' may be -1. */
ssize_t socket_send(int socket, const void *, size_t, int fd);
/* A descriptor that comes along is kept if `*fd' is -1, and closed if not. */
ssize_t socket_receive(int socket, void *, size_t, int *fd);
