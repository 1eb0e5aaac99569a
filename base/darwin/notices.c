/*
 * kqueue reports only changes to the names in a folder, so its files are
 * watched too. It has no event for closing, so a file that is saved in place
 * may be seen half written.
 */
#include <sys/event.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/darwin/queue.h"
#include "base/file.h"
#include "base/notices.h"
#include "base/say.h"

#define WATCHES_MAX 128

static int queue = -1;
static int watches[WATCHES_MAX];
static size_t count;

static int
enrol(int fd)
{
	struct kevent event;

	EV_SET(&event, fd, EVFILT_VNODE, EV_ADD | EV_CLEAR,
	    NOTE_WRITE | NOTE_DELETE | NOTE_RENAME, 0, NULL);
	return kevent(queue, &event, 1, NULL, 0, NULL);
}

static void
renew(void)
{
	queue_renew(queue);
	for (size_t i = 0; i < count; i++)
		if (enrol(watches[i]) == -1)
			die_errno("kevent");
}

int
notices_open(void)
{
	queue = kqueue();
	if (queue != -1 && (errno = pthread_atfork(NULL, NULL, renew)) != 0)
		close_fd(&queue);
	return queue;
}

static int
watch(int folder, const char *name, const struct stat *st)
{
	struct stat known;

	for (size_t i = count; i-- > 0;) {
		if (fstat(watches[i], &known) == -1 || known.st_nlink == 0) {
			close_fd(&watches[i]);
			watches[i] = watches[--count];
		} else if (same_file(&known, st))
			return 0;
	}
	if (count == WATCHES_MAX) {
		errno = EMFILE;
		return -1;
	}

	AUTO_CLOSE int fd = openat(folder, name, O_HANDLE | O_CLOEXEC);

	if (fd == -1 || enrol(fd) == -1)
		return -1;
	watches[count++] = steal_fd(&fd);
	return 0;
}

int
notices_watch(int notices, const char *path)
{
	AUTO_CLOSE int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	(void)notices;
	if (folder == -1 || fstat(folder, &st) == -1 ||
	    watch(folder, ".", &st) == -1 || list_folder(folder, &names) == -1)
		return -1;
	for (size_t i = 0; i < names.count; i++)
		if (fstatat(folder, names.items[i], &st, AT_SYMLINK_NOFOLLOW) ==
			0 &&
		    S_ISREG(st.st_mode) && count < WATCHES_MAX / 2)
			(void)watch(folder, names.items[i], &st);
	return 0;
}

void
notices_clear(int notices)
{
	struct kevent events[WATCHES_MAX];

	(void)kevent(
	    notices, NULL, 0, events, WATCHES_MAX, &(struct timespec){ 0 });
}

void
notices_stop(int notices)
{
	(void)notices;
	while (count > 0)
		close_fd(&watches[--count]);
}
