#include <sys/file.h>

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/helper/ledger.h"

#define LEDGER_MAX ((size_t)16 << 20)

int
ledger_open(const char *ledger)
{
	const int fd = open(ledger, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
	    S_IRUSR | S_IWUSR);

	if (fd == -1 || flock(fd, LOCK_SH) == -1)
		die_errno("%s", ledger);
	return fd;
}

void
ledger_add(int ledger, const char *path)
{
	if (write_all(ledger, path, strlen(path) + 1) == -1)
		die_errno("cannot record %s", path);
}

void
ledger_clear(const char *ledger, const char *store,
    void (*drop)(int folder, const char *name))
{
	AUTO_CLOSE int fd = open(ledger, O_RDWR | O_CLOEXEC);
	size_t length;

	if (fd == -1 || flock(fd, LOCK_EX | LOCK_NB) == -1)
		return;

	AUTO_CLOSE int top = open(store, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (top == -1)
		die_errno("%s", store);

	AUTO_FREE char *paths = read_fd(fd, LEDGER_MAX, &length);

	if (paths == NULL)
		die_errno("%s", ledger);
	for (size_t at = 0; at < length; at += strlen(paths + at) + 1) {
		AUTO_FREE char *parent = path_parent(paths + at);
		AUTO_CLOSE int folder = open_beneath(top, parent, O_HANDLE);

		/* A session may have removed the folder. */
		if (folder != -1)
			drop(folder, path_name(paths + at));
	}
	if (ftruncate(fd, 0) == -1)
		die_errno("%s", ledger);
}
