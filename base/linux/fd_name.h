/* Few calls take an O_PATH descriptor, but all take its name under /proc. */
#pragma once

#include <stdbool.h>

struct fd_name {
	char text[sizeof("/proc/self/fd/-2147483648")];
};

struct fd_name fd_name(int fd);

/*
 * False for O_PATH. Any other descriptor can skip the slow way through /proc.
 */
bool fd_is_open(int fd);
