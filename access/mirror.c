#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "access/mirror.h"
#include "access/replace.h"
#include "base/file.h"
#include "base/say.h"

#define MIRRORS_MAX 64

struct mirror {
	int original, copy;
	struct stat seen; /* the copy, which takes the original's time */
	char *path;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct mirror mirrors[MIRRORS_MAX];
static size_t count;

void
mirror_add(const struct node *copy, int original)
{
	pthread_mutex_lock(&mutex);

	const int handle =
	    count < MIRRORS_MAX ? fcntl(copy->fd, F_DUPFD_CLOEXEC, 0) : -1;

	if (handle != -1)
		mirrors[count++] = (struct mirror){ original, handle, copy->st,
			xstrdup(copy->path) };
	else {
		warning(
		    "%s is denied, so what the session goes on to write to it is dropped",
		    copy->path);
		close_fd(&original);
	}
	pthread_mutex_unlock(&mutex);
}

static bool
differs(const struct stat *a, const struct stat *b)
{
	return a->st_size != b->st_size || is_later(a->st_mtim, b->st_mtim) ||
	    is_later(b->st_mtim, a->st_mtim);
}

/* False once the copy is no longer ours to write. */
static bool
update(struct mirror *mirror)
{
	struct stat original, copy;

	if (fstat(mirror->original, &original) == -1 ||
	    fstat(mirror->copy, &copy) == -1 || copy.st_nlink == 0 ||
	    differs(&copy, &mirror->seen))
		return false;
	if (!differs(&original, &copy))
		return true;

	const struct timespec times[] = { original.st_atim, original.st_mtim };
	AUTO_CLOSE int fd = handle_open(mirror->copy, O_WRONLY | O_TRUNC);

	if (fd != -1 && lseek(mirror->original, 0, SEEK_SET) == 0 &&
	    copy_content(mirror->original, fd) == 0 &&
	    handle_utimes(fd, times) == 0 && fstat(fd, &mirror->seen) == 0)
		return true;
	warning_errno("cannot keep what the session wrote to %s", mirror->path);
	return false;
}

bool
mirrors_update(void)
{
	for (size_t i = count; i > 0; i--) {
		struct mirror *mirror = &mirrors[i - 1];

		if (update(mirror))
			continue;
		close_fd(&mirror->original);
		close_fd(&mirror->copy);
		free_pointer(&mirror->path);
		*mirror = mirrors[--count];
	}
	return count > 0;
}
