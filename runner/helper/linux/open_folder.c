/* Bringing one more folder into the view of a running session. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/pin.h"
#include "runner/helper/linux/mounts.h"
#include "runner/helper/linux/pins.h"

/* Another session could have put a different folder at the path. */
static int
clone_source(const char *path, const char *expected)
{
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_HANDLE);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		die_errno("%s", path);

	AUTO_FREE char *found = file_number(&st);

	if (!equal(found, expected))
		die("%s has just been moved; try again", path);
	return mount_clone(fd);
}

/*
 * The view's root, and the folders that it shows as empty, are read-only. This
 * makes what is missing of a path in them, and returns a writable handle of it.
 */
static int
make_in_view(const char *path)
{
	AUTO_FREE char *there = xstrdup(path);
	AUTO_CLOSE int folder = -1;

	while ((folder = open_beneath(AT_FDCWD, there, O_THROUGH)) == -1 &&
	    errno == ENOENT) {
		AUTO_FREE char *missing = there;

		there = path_parent(missing);
	}

	const int writable = folder != -1 ? mount_writable(folder) : -1;

	/* The copy of the mount lasts until this child ends. */
	return writable != -1
	    ? make_beneath(writable, path_within(path, there), 0755)
	    : -1;
}

/* A copy of a mount takes no mount, so the target is opened again by its path.
 */
static int
show(int tree, const char *path)
{
	AUTO_FREE char *shown = format(OPENED "%s", path);
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int made = make_in_view(shown);
	AUTO_CLOSE int target = open_beneath(AT_FDCWD, shown, O_THROUGH);
	AUTO_CLOSE int folder = made != -1 ? make_in_view(parent) : -1;

	if (target == -1 || folder == -1 ||
	    symlinkat(shown, folder, path_name(path)) == -1)
		return -1;
	return mount_attach(tree, target, false);
}

/* Returns a handle of OPENED, as it is in the current namespace. */
static int
stage(void)
{
	return open(OPENED, O_THROUGH | O_CLOEXEC);
}

/* The folder gets its pins in a copy of the view, where no session is. */
static void
open_folder(void *argument)
{
	struct pins pins = *(const struct pins *)argument;
	char *const *words = pins.message->words.items;
	const int view = pins.view;
	const int own = open("/proc/thread-self/ns", O_THROUGH | O_CLOEXEC);

	if (dup2(pins.message->fd, STDERR_FILENO) == -1)
		_exit(1);

	const int host = enter_host();
	const int tree = clone_source(words[MOUNT_PATH], words[MOUNT_FILE]);

	enter_namespace(view);
	if (unshare(CLONE_NEWNS) == -1 ||
	    (pins.view = openat(own, "mnt", O_RDONLY | O_CLOEXEC)) == -1 ||
	    mount_attach(tree, stage(), *words[MOUNT_WRITABLE] == '\0') == -1)
		die_errno("cannot mount %s", words[MOUNT_PATH]);
	pins_place(&pins, host);

	const int pinned = mount_clone(stage());

	enter_namespace(view);
	if (show(pinned, words[MOUNT_PATH]) == -1)
		die_errno("cannot put %s in the view", words[MOUNT_PATH]);
}

void
sandbox_mount(struct sandbox *sandbox, const struct message *message)
{
	struct pins pins = { sandbox, sandbox->view, message, MOUNT_WORDS };

	if (message->words.count < MOUNT_WORDS || message->fd == -1)
		die("malformed request");
	if (!as_owner(sandbox->view, open_folder, &pins))
		return;
	pins_note(&pins);
	strings_add(&sandbox->opened, message->words.items[MOUNT_PATH]);
	/* The monitor takes silence for a failure. */
	(void)write_all(message->fd, MOUNTED, strlen(MOUNTED));
}
