#include <sys/event.h>

#include <unistd.h>

#include "base/darwin/queue.h"
#include "base/say.h"

void
queue_renew(int queue)
{
	const int fresh = kqueue();

	if (fresh == -1 ||
	    (fresh != queue &&
		(dup2(fresh, queue) == -1 || close(fresh) == -1)))
		die_errno("kqueue");
}
