#include <sys/inotify.h>

#include <unistd.h>

#include "runner/changes.h"

int
changes_open(void)
{
	return inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
}

int
changes_watch(int changes, const char *folder)
{
	return inotify_add_watch(changes, folder,
	    IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE | IN_ONLYDIR);
}

void
changes_clear(int changes)
{
	char events[4096];

	while (read(changes, events, sizeof(events)) > 0)
		continue;
}
