#include <sys/inotify.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/watch/watch.h"
#include "base/linux/fd_name.h"
#include "git/parts.h"

#define EVENTS                                                              \
	(IN_CREATE | IN_MOVED_TO | IN_ATTRIB | IN_MODIFY | IN_CLOSE_WRITE | \
	    IN_DELETE | IN_MOVED_FROM | IN_ONLYDIR | IN_EXCL_UNLINK)
/* Reading is bounded, so that a busy session cannot keep us from acting. */
#define READS_MAX 16

/* Indexed by the number that inotify gives. */
struct spot {
	char *path;
};

int
watch_open(struct watch *watch)
{
	*watch =
	    (struct watch){ .fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC) };
	return watch->fd == -1 ? -1 : 0;
}

const char *
watch_open_failure(void)
{
	return WATCH_FAILURE "; raise the sysctl fs.inotify.max_user_instances";
}

const char *
watch_advice(void)
{
	return "raise the sysctl fs.inotify.max_user_watches";
}

enum watched
watch_add(struct watch *watch, const struct node *folder)
{
	const int added =
	    inotify_add_watch(watch->fd, fd_name(folder->fd).text, EVENTS);
	const size_t number = (size_t)added;

	if (added == -1) {
		watch->full |= errno == ENOSPC;
		return WATCH_FAILED;
	}
	if (number >= watch->room) {
		watch->spots = xreallocarray(
		    watch->spots, number * 2 + 1, sizeof(struct spot));
		while (watch->room < number * 2 + 1)
			watch->spots[watch->room++].path = NULL;
	}

	const bool known = watch->spots[number].path != NULL;

	free(watch->spots[number].path);
	watch->spots[number].path = xstrdup(folder->path);
	return known ? WATCH_KNOWN : WATCH_NEW;
}

static void
note(struct watch *watch, const struct inotify_event *event,
    struct changes *changes)
{
	const bool arrived = (event->mask & (IN_CREATE | IN_MOVED_TO)) != 0;
	const size_t number = (size_t)event->wd;

	changes->lost |= (event->mask & IN_Q_OVERFLOW) != 0;
	if (number >= watch->room || watch->spots[number].path == NULL)
		return;
	if (event->mask & IN_IGNORED) {
		free(watch->spots[number].path);
		watch->spots[number].path = NULL;
		return;
	}
	if (watch->launching && event->mask == (IN_ATTRIB | IN_ISDIR))
		return;
	watch->stirred |= !watch->launching && event->mask != IN_ATTRIB;
	/* Only git's own files are judged while they are being written. */
	if (event->len == 0 || (event->mask & IN_MOVED_FROM) ||
	    ((event->mask & IN_MODIFY) &&
		!words_have(git_part_names, event->name)))
		return;
	if (arrived)
		changes_add_arrival(changes, watch->spots[number].path,
		    event->name, (event->mask & IN_ISDIR) != 0,
		    (event->mask & IN_MOVED_TO) != 0);
	else
		changes_add_child(changes, watch->spots[number].path,
		    event->name, CHANGE_SEEN);
}

int
watch_read(struct watch *watch, struct changes *changes)
{
	_Alignas(struct inotify_event) char buffer[16384];

	for (unsigned reads = 0; reads < READS_MAX; reads++) {
		const ssize_t length = read(watch->fd, buffer, sizeof(buffer));

		if (length == -1 && errno != EAGAIN && errno != EINTR)
			return -1;
		if (length <= 0)
			break;
		for (size_t at = 0; at < (size_t)length;) {
			const struct inotify_event *event =
			    (const void *)(buffer + at);

			note(watch, event, changes);
			at += sizeof(*event) + event->len;
		}
	}
	return 0;
}

void
watch_close(struct watch *watch)
{
	for (size_t i = 0; i < watch->room; i++)
		free(watch->spots[i].path);
	free(watch->spots);
	close_fd(&watch->fd);
}
