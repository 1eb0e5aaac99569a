#include <sys/inotify.h>

#include <unistd.h>

#include "runner/changes.h"

/* The kernel numbers watches upwards from 1. */
static int last_watch;

int
changes_open(void)
{
	return inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
}

int
changes_watch(int changes, const char *folder)
{
	const int watch = inotify_add_watch(changes, folder,
	    IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE | IN_ONLYDIR);

	if (watch > last_watch)
		last_watch = watch;
	return watch;
}

void
changes_clear(int changes)
{
	char events[4096];

	while (read(changes, events, sizeof(events)) > 0)
		continue;
}

void
changes_stop(int changes)
{
	for (; last_watch > 0; last_watch--)
		(void)inotify_rm_watch(changes, last_watch);
}
