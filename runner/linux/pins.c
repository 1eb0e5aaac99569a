/*
 * Mounting a file onto itself stops delete, rename and replace, and leaves
 * stat(2) as it was. We own the view's namespace, so a child of ours can enter
 * it at any time; bubblewrap would take quadratic time over the same mounts.
 */
#include <sys/ioctl.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <unistd.h>

#include "access/git_folder.h"
#include "access/sweep.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "runner/linux/bwrap.h"
#include "runner/linux/pins.h"
#include "runner/sandbox.h"

#ifndef AT_RECURSIVE
#define AT_RECURSIVE 0x8000
#endif

static int
mount_over(int source, int target, bool read_only)
{
	struct mount_attr attributes = {
		.attr_set = read_only ? MOUNT_ATTR_RDONLY : 0
	};
	AUTO_CLOSE int tree = (int)syscall(SYS_open_tree, source, "",
	    OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE);

	if (tree == -1 ||
	    syscall(SYS_mount_setattr, tree, "", AT_EMPTY_PATH | AT_RECURSIVE,
		&attributes, sizeof(attributes)) == -1)
		return -1;
	return (int)syscall(SYS_move_mount, tree, "", target, "",
	    MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
}

static bool
is_read_only(int fd)
{
	struct statvfs st;

	return fstatvfs(fd, &st) == 0 && (st.f_flag & ST_RDONLY) != 0;
}

static int
mask(int target, const struct statx *st)
{
	AUTO_CLOSE int source =
	    open(S_ISDIR(st->stx_mode) ? MASK_FOLDER : MASK_FILE,
		O_PATH | O_CLOEXEC);
	struct stat cover, present;

	if (source == -1 || fstat(source, &cover) == -1 ||
	    fstat(target, &present) == -1)
		return -1;
	return same_file(&cover, &present) ? 0
					   : mount_over(source, target, true);
}

static bool
has_session_copy(const char *path)
{
	AUTO_FREE char *folder = path_parent(path);
	AUTO_FREE char *copy = path_join(folder, GIT_SESSION_CONFIG);

	return equal(path_name(path), "config") && access(copy, F_OK) == 0;
}

static int
divert(int target)
{
	AUTO_CLOSE int link = open(MASK_GIT_CONFIG, O_HANDLE | O_CLOEXEC);

	return link == -1 ? -1 : mount_over(link, target, true);
}

static int
pin(const char *path, enum pin way)
{
	AUTO_CLOSE int target = open_beneath(AT_FDCWD, path, O_HANDLE);
	struct statx st;

	if (target == -1 ||
	    statx(target, "", AT_EMPTY_PATH, STATX_TYPE, &st) == -1)
		return -1;
	if (way == PIN_MASK)
		return mask(target, &st);
	if ((st.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 &&
	    (way == PIN_HOLD || is_read_only(target)))
		return 0;
	if (way == PIN_READ && S_ISREG(st.stx_mode) && has_session_copy(path))
		return divert(target);
	return mount_over(target, target, way == PIN_READ);
}

/* Runs `work' in the view, with the powers of its owner. */
static void
in_view(int view, void (*work)(const void *), const void *argument)
{
	const pid_t child = fork();

	if (child == 0) {
		const int owner = ioctl(view, NS_GET_USERNS);

		if (owner == -1 || setns(owner, CLONE_NEWUSER) == -1 ||
		    setns(view, CLONE_NEWNS) == -1)
			die_errno("cannot enter the view");
		work(argument);
		_exit(0);
	}
	if (wait_for(child) != 0)
		die("ending the session");
}

static void
pin_all(const void *argument)
{
	const struct message *message = argument;
	uint64_t way;

	for (size_t i = 1; i < message->words.count; i += 2) {
		const char *path = message->words.items[i];

		if (!message_number(message, i - 1, PINS - 1, &way))
			die("malformed request");
		/* If it has moved, the launcher hears of that too. */
		if (pin(path, (enum pin)way) == -1 && errno != ENOENT &&
		    errno != ENOTDIR && errno != EACCES)
			die_errno("cannot pin %s", path);
	}
}

void
sandbox_pin(const struct sandbox *sandbox, const struct message *message)
{
	in_view(sandbox->view, pin_all, message);
}

static void
finish(const void *argument)
{
	const struct steps *view = argument;
	struct mount_attr read_only = { .attr_set = MOUNT_ATTR_RDONLY };

	for (const struct step *step = view->items;
	     step < view->items + view->count; step++)
		if (bwrap_leaves(view, step) &&
		    symlink(step->value, step->path) == -1)
			die_errno("cannot make the view: %s", step->path);
	if (syscall(SYS_mount_setattr, AT_FDCWD, "/", 0, &read_only,
		sizeof(read_only)) == -1)
		die_errno("cannot make the view read-only");
}

void
view_finish(int namespace, const struct steps *view)
{
	in_view(namespace, finish, view);
}
