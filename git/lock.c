#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "git/lock.h"

#define TRIES 25
#define PAUSE_MS 10

bool
git_lock_take(struct git_lock *lock, const char *folder, const char *name)
{
	AUTO_FREE char *held = format("%s.lock", name);

	lock->name = name;
	if ((lock->folder = open_beneath(AT_FDCWD, folder, O_HANDLE)) == -1)
		return false;
	for (unsigned tries = 1;
	     (lock->fd = openat(lock->folder, held,
		  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) == -1;
	     tries++) {
		if (errno != EEXIST || tries == TRIES)
			return false;
		poll(NULL, 0, PAUSE_MS);
	}
	lock->held = xstrdup(held);
	return true;
}

bool
git_lock_commit(struct git_lock *lock, const void *data, size_t length,
    mode_t mode, const struct timespec *mtime)
{
	if (write_all(lock->fd, data, length) == -1 ||
	    fchmod(lock->fd, mode & DEFFILEMODE) == -1 ||
	    (mtime != NULL &&
		futimens(lock->fd, (struct timespec[]){ *mtime, *mtime }) ==
		    -1) ||
	    renameat(lock->folder, lock->held, lock->folder, lock->name) == -1)
		return false;
	free_pointer(&lock->held);
	lock->held = NULL;
	return true;
}

void
git_lock_release(struct git_lock *lock)
{
	const int error = errno;

	if (lock->held != NULL)
		unlinkat(lock->folder, lock->held, 0);
	free_pointer(&lock->held);
	close_fd(&lock->fd);
	close_fd(&lock->folder);
	errno = error;
}
