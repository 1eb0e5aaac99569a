#include <sys/stat.h>

#include <fcntl.h>
#include <unistd.h>

#include "base/linux/landlock.h"
#include "channel/pin.h"
#include "runner/sandbox/linux/landlock.h"

#define READING (MAY_READ | MAY_LIST | MAY_EXECUTE)
#define WRITING (MAY_WRITE | MAY_TRUNCATE)

/* /dev/stdout opens the file anew, and it may lie anywhere on the host. */
static void
allow_inherited(const struct landlock *landlock, int fd)
{
	/* In musl, O_ACCMODE has a high bit too. */
	enum {
		MODES = O_WRONLY | O_RDWR
	};
	static const uint64_t by_mode[MODES + 1] = { [O_RDONLY] = MAY_READ,
		[O_WRONLY] = WRITING,
		[O_RDWR] = MAY_READ | WRITING };
	AUTO_FREE char *path = format("/proc/self/fd/%d", fd);
	const int flags = fcntl(fd, F_GETFL);
	struct stat st;

	if (flags != -1 && fstat(fd, &st) == 0 && !S_ISDIR(st.st_mode))
		landlock_allow(
		    landlock, path, by_mode[flags & MODES] | MAY_IOCTL);
}

static void
allow_view(const struct landlock *landlock, const struct steps *view)
{
	static const uint64_t by_kind[VIEW_KINDS] = { [VIEW_READ] = READING,
		[VIEW_DATA] = READING,
		[VIEW_WRITE] = MAY_ALL,
		[VIEW_SCRATCH] = MAY_ALL,
		[VIEW_SPECIAL] = MAY_READ | WRITING | MAY_IOCTL };

	landlock_allow(landlock, "/", MAY_LIST);
	landlock_allow(landlock, "/proc", READING | WRITING);
	landlock_allow(landlock, "/dev", MAY_ALL);
	landlock_allow(landlock, OPENED, MAY_ALL);
	for (size_t i = 0; i < view->count; i++)
		if (by_kind[view->items[i].kind] != 0)
			landlock_allow(landlock, view->items[i].path,
			    by_kind[view->items[i].kind]);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		allow_inherited(landlock, fd);
}

/*
 * Any rule about files forbids mounting, which an inner sandbox needs; and
 * before Linux 5.19 it forbids every rename into another folder.
 */
struct ruleset
view_landlock_rules(const struct request *request)
{
	const struct ruleset known = landlock_known();
	const bool files = request->settings[SET_NESTING] == NULL &&
	    (known.files & MAY_REFER) != 0;

	return (struct ruleset){ files ? known.files : 0, 0, known.scopes };
}

void
view_landlock_enforce(const struct request *request, int login)
{
	struct landlock landlock = landlock_begin(view_landlock_rules(request));
	AUTO_FREE char *masked = format("/proc/self/fd/%d", login);

	if (landlock.handled.files != 0)
		allow_view(&landlock, &request->view);
	if (login != -1)
		landlock_allow(&landlock, masked, MAY_ALL);
	landlock_enforce(&landlock);
}
