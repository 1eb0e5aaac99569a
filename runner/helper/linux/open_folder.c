/* Bringing one more folder into the view of a running session. */
#include <sys/syscall.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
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
make_in_view(const char *path, mode_t mode)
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
	    ? make_beneath(writable, path_within(path, there), mode)
	    : -1;
}

/* Opens the folder by its path in the view, since a copy takes no mount. */
static int
make_mount_point(const char *path, mode_t mode)
{
	AUTO_CLOSE int made = make_in_view(path, mode);

	return made != -1 ? open_beneath(AT_FDCWD, path, O_THROUGH) : -1;
}

static int
show(int tree, const char *path)
{
	AUTO_FREE char *shown = format(OPENED "%s", path);
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int target = make_mount_point(shown, 0755);
	AUTO_CLOSE int folder = target != -1 ? make_in_view(parent, 0755) : -1;

	if (folder == -1 || symlinkat(shown, folder, path_name(path)) == -1)
		return -1;
	return (int)syscall(SYS_move_mount, tree, "", target, "",
	    MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
}

/* The folder gets its pins in one that the session cannot search, and moves
 * only then. */
static void
open_folder(void *argument)
{
	const struct pins *pins = argument;
	char *const *words = pins->message->words.items;

	if (dup2(pins->message->fd, STDERR_FILENO) == -1)
		_exit(1);

	const int host = enter_host();
	const int tree = clone_source(words[MOUNT_PATH], words[MOUNT_FILE]);

	enter_namespace(pins->sandbox->view);

	const int stage = make_mount_point(pins->staged, S_IWUSR);

	if (stage == -1 ||
	    mount_attach(tree, stage, *words[MOUNT_WRITABLE] == '\0') == -1)
		die_errno("cannot mount %s", words[MOUNT_PATH]);
	pins_place(pins, host);

	const int pinned = open_beneath(AT_FDCWD, pins->staged, O_THROUGH);

	if (pinned == -1 || show(pinned, words[MOUNT_PATH]) == -1)
		die_errno("cannot put %s in the view", words[MOUNT_PATH]);
}

void
sandbox_mount(struct sandbox *sandbox, const struct message *message)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *staged = format("/.mask/%s/staged", token);
	struct pins pins = { sandbox, message, MOUNT_WORDS, staged };

	if (message->words.count < MOUNT_WORDS || message->fd == -1)
		die("malformed request");
	if (!as_owner(sandbox->view, open_folder, &pins))
		return;
	pins_note(&pins);
	strings_add(&sandbox->opened, message->words.items[MOUNT_PATH]);
	/* The monitor takes silence for a failure. */
	(void)write_all(message->fd, MOUNTED, strlen(MOUNTED));
}
