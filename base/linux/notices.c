#include <sys/inotify.h>

#include <unistd.h>

#include "base/notices.h"

/* The kernel numbers watches upwards from 1. */
static int last_watch;

int
notices_open(void)
{
	return inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
}

int
notices_watch(int notices, const char *folder)
{
	const int watch = inotify_add_watch(notices, folder,
	    IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE | IN_ONLYDIR);

	if (watch > last_watch)
		last_watch = watch;
	return watch;
}

void
notices_clear(int notices)
{
	char events[4096];

	while (read(notices, events, sizeof(events)) > 0)
		continue;
}

void
notices_stop(int notices)
{
	for (; last_watch > 0; last_watch--)
		(void)inotify_rm_watch(notices, last_watch);
}
