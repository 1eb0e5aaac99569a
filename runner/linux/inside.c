/* init's side of sandbox.h. */
#include <sys/prctl.h>

#include <fcntl.h>

#include "base/file.h"
#include "base/say.h"
#include "runner/linux/filters.h"
#include "runner/linux/second_view.h"
#include "runner/sandbox.h"

/* bubblewrap follows links in the source of a mount. */
static const char *
swapped_mount(const struct steps *expected)
{
	struct stat st;

	for (size_t i = 0; i < expected->count; i++) {
		const struct step *step = &expected->items[i];
		AUTO_CLOSE int fd =
		    open_beneath(AT_FDCWD, step->path, O_HANDLE);
		AUTO_FREE char *number =
		    fd != -1 && fstat(fd, &st) == 0 ? file_number(&st) : NULL;

		if (number == NULL || !equal(number, step->value))
			return step->path;
	}
	return NULL;
}

void
sandbox_greet(int socket, const struct request *request)
{
	const bool confined = request->settings[SET_CONFINE] != NULL;
	AUTO_CLOSE int view =
	    confined ? open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC) : -1;
	const char *swapped = swapped_mount(&request->expected);

	/* The session has our uid, and must not reach our socket by ptrace. */
	if (prctl(PR_SET_DUMPABLE, 0) == -1 ||
	    prctl(PR_SET_CHILD_SUBREAPER, 1) == -1 ||
	    (confined && view == -1) ||
	    message_send(socket, MSG_INSIDE, NULL, view) == -1)
		die_errno("cannot start the session");
	if (swapped != NULL)
		die("%s has just been moved; try again", swapped);
	/* The helper is busy with the pins meanwhile. */
	if (confined)
		filter_kernel(request->settings[SET_NESTING] != NULL);
}

void
sandbox_enter(int socket, const struct request *request)
{
	if (request->settings[SET_CONFINE] != NULL)
		second_view_enforce(request);
	if (request->settings[SET_PERSON] == NULL)
		return;

	AUTO_CLOSE int calls = filter_ownership();

	if (message_send(socket, MSG_CALLS, NULL, calls) == -1)
		die_errno("cannot start the session");
}
