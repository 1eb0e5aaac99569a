/* kqueue takes a descriptor for each folder, and says nothing of its files. */
#include <sys/event.h>
#include <sys/types.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "access/watch/listing.h"
#include "access/watch/watch.h"
#include "base/darwin/queue.h"
#include "base/descriptors.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define GONE (NOTE_DELETE | NOTE_REVOKE)
#define EVENTS_MAX 256

/* Indexed by its descriptor. */
struct spot {
	char *path, *key;
	bool folder;
	struct table names;
};

static struct watch *current;

static int
enrol(const struct watch *watch, int fd)
{
	struct kevent event;

	EV_SET(&event, (uintptr_t)fd, EVFILT_VNODE, EV_ADD | EV_CLEAR,
	    NOTE_WRITE | NOTE_ATTRIB | GONE, 0, NULL);
	return kevent(watch->fd, &event, 1, NULL, 0, NULL);
}

/*
 * A child does not inherit a kqueue, so this makes a new one after a fork.
 * Events may be lost meanwhile, so a timer has every folder read again.
 */
static void
renew(void)
{
	struct kevent event;

	if (current->fd == -1)
		return;
	queue_renew(current->fd);
	for (size_t fd = 0; fd < current->room; fd++)
		if (current->spots[fd].path != NULL &&
		    enrol(current, (int)fd) == -1)
			current->error = errno;
	EV_SET(&event, 0, EVFILT_TIMER, EV_ADD | EV_ONESHOT, 0, 1, NULL);
	/* On a new queue, this can fail only for lack of memory. */
	if (kevent(current->fd, &event, 1, NULL, 0, NULL) == -1)
		die_of_memory();
}

int
watch_open(struct watch *watch)
{
	raise_descriptor_limit();
	*watch = (struct watch){ .fd = kqueue(), .names_only = true };
	current = watch;
	if (watch->fd == -1 || (errno = pthread_atfork(NULL, NULL, renew)) != 0)
		return -1;
	return 0;
}

const char *
watch_open_failure(void)
{
	return WATCH_FAILURE;
}

const char *
watch_advice(void)
{
	return "raise the sysctl kern.maxfilesperproc";
}

static void
drop(struct watch *watch, int fd)
{
	struct spot *spot = &watch->spots[fd];

	if (spot->path == NULL)
		return;
	json_object_del(watch->numbers.map, spot->key);
	free(spot->path);
	free(spot->key);
	table_free(&spot->names);
	*spot = (struct spot){ 0 };
	close(fd);
}

/* A quarter of the descriptors are left for the passes. */
static int
subscribe(struct watch *watch, int handle)
{
	AUTO_CLOSE int fd = fcntl(handle, F_DUPFD_CLOEXEC, 1);

	if (fd == -1 ? errno == EMFILE : fd > getdtablesize() / 4 * 3) {
		watch->full = true;
		errno = ENOSPC;
		return -1;
	}
	if (fd == -1 || enrol(watch, fd) == -1)
		return -1;
	if ((size_t)fd >= watch->room) {
		watch->spots = xreallocarray(
		    watch->spots, (size_t)fd * 2, sizeof(struct spot));
		while (watch->room < (size_t)fd * 2)
			watch->spots[watch->room++] = (struct spot){ 0 };
	}
	return steal_fd(&fd);
}

static enum watched
follow(struct watch *watch, int handle, const struct stat *st, const char *path)
{
	AUTO_FREE char *key =
	    format("%jd:%ju", (intmax_t)st->st_dev, (uintmax_t)st->st_ino);
	int fd = (int)table_get(&watch->numbers, key);

	if (fd != 0) {
		free(watch->spots[fd].path);
		watch->spots[fd].path = xstrdup(path);
		return WATCH_KNOWN;
	}
	if ((fd = subscribe(watch, handle)) == -1)
		return WATCH_FAILED;
	watch->spots[fd] =
	    (struct spot){ xstrdup(path), xstrdup(key), S_ISDIR(st->st_mode) };
	table_set(&watch->numbers, key, fd);
	if (!S_ISDIR(st->st_mode) ||
	    listing_update(&watch->spots[fd].names, fd, path, NULL) == 0)
		return WATCH_NEW;
	drop(watch, fd);
	return WATCH_FAILED;
}

enum watched
watch_add(struct watch *watch, const struct node *folder)
{
	return follow(watch, folder->fd, &folder->st, folder->path);
}

static void
follow_content(struct watch *watch, int dir, const char *path)
{
	const char *name = path_name(path);
	struct stat st;

	if (fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) == -1 ||
	    !content_matters(name, &st))
		return;

	AUTO_CLOSE int fd = openat(dir, name, O_HANDLE | O_CLOEXEC);

	if (fd != -1 && fstat(fd, &st) == 0 && S_ISREG(st.st_mode))
		follow(watch, fd, &st, path);
}

static void
note(struct watch *watch, int fd, uint32_t happened, struct changes *changes)
{
	struct spot *spot = &watch->spots[fd];

	if (!spot->folder || (happened & NOTE_ATTRIB))
		changes_add(changes, spot->path, CHANGE_SEEN);
	if (!spot->folder || (happened & GONE))
		return;

	const size_t children = changes->paths.count;

	/*
	 * If the session has closed the folder to you, a pass will reopen it.
	 */
	if (listing_update(&spot->names, fd, spot->path, changes) == -1)
		changes_add(changes, spot->path, CHANGE_TREE);
	else
		for (size_t i = children; i < changes->paths.count; i++)
			follow_content(watch, fd, changes->paths.items[i]);
}

static void
note_all(struct watch *watch, struct changes *changes)
{
	for (size_t fd = 0; fd < watch->room; fd++)
		if (watch->spots[fd].path != NULL)
			note(watch, (int)fd, NOTE_WRITE, changes);
}

/* The kernel also sends NOTE_DELETE for a file whose name was swapped. */
static bool
is_in_place(const struct watch *watch, int fd)
{
	struct stat held, named;

	return fstat(fd, &held) == 0 &&
	    lstat(watch->spots[fd].path, &named) == 0 &&
	    same_file(&held, &named);
}

int
watch_read(struct watch *watch, struct changes *changes)
{
	struct kevent events[EVENTS_MAX];
	const int count = kevent(
	    watch->fd, NULL, 0, events, EVENTS_MAX, &(struct timespec){ 0 });

	if (count == -1 && errno != EINTR)
		return -1;
	if ((errno = watch->error) != 0)
		return -1;
	for (int i = 0; i < count; i++) {
		if (events[i].filter == EVFILT_TIMER) {
			note_all(watch, changes);
			continue;
		}
		if ((events[i].fflags & NOTE_DELETE) &&
		    is_in_place(watch, (int)events[i].ident))
			events[i].fflags &= ~(uint32_t)NOTE_DELETE;
		note(watch, (int)events[i].ident, events[i].fflags, changes);
		if (events[i].fflags & GONE)
			drop(watch, (int)events[i].ident);
	}
	return 0;
}

void
watch_close(struct watch *watch)
{
	for (size_t fd = 0; fd < watch->room; fd++)
		drop(watch, (int)fd);
	free(watch->spots);
	table_free(&watch->numbers);
	close_fd(&watch->fd);
}
