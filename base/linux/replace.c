#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>

#include "base/handle.h"
#include "base/replace.h"

/*
 * The kernel refuses a read lease on a file that is open for writing. Breaking
 * a lease sends SIGIO, which would kill us, so we ask for SIGURG instead.
 */
bool
has_writer(int handle)
{
	AUTO_CLOSE int fd = handle_open(handle, O_RDONLY);

	return fd != -1 && fcntl(fd, F_SETSIG, SIGURG) == 0 &&
	    fcntl(fd, F_SETLEASE, F_RDLCK) == -1 && errno == EAGAIN;
}

int
swap_names(int dir, const char *a, const char *b)
{
	return renameat2(dir, a, dir, b, RENAME_EXCHANGE);
}
