/*
 * Mounting a file onto itself stops delete, rename and replace, and leaves
 * stat(2) as it was. We own the view's namespace, so a child of ours can enter
 * it at any time; bubblewrap would take quadratic time over the same mounts.
 * A stand-in is mounted in the same way.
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

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "channel/login.h"
#include "channel/pin.h"
#include "channel/stand_in.h"
#include "runner/helper/linux/pins.h"
#include "runner/helper/stand_ins.h"
#include "runner/sandbox/linux/bwrap.h"

#ifndef AT_RECURSIVE
#define AT_RECURSIVE 0x8000
#endif

/* MNT_DETACH | UMOUNT_NOFOLLOW, whose header clashes with <linux/mount.h>. */
#define UNMOUNT_AT_ONCE (2 | 8)
#define PIN_WORDS 3

/* One MSG_PIN, while a child carries it out. */
struct pinning {
	int view;
	const struct stand_ins *stand_ins;
	const struct message *message;
	int store; /* the folder of stand-ins */
	int host;  /* the mount namespace in which that was opened */
};

static int
clone_mount(int fd)
{
	return (int)syscall(SYS_open_tree, fd, "",
	    OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE |
		AT_SYMLINK_NOFOLLOW);
}

static int
attach(int tree, int target, bool read_only)
{
	struct mount_attr attributes = { .attr_set = MOUNT_ATTR_NOSUID |
		    MOUNT_ATTR_NODEV | (read_only ? MOUNT_ATTR_RDONLY : 0) };

	if (tree == -1 ||
	    syscall(SYS_mount_setattr, tree, "", AT_EMPTY_PATH | AT_RECURSIVE,
		&attributes, sizeof(attributes)) == -1)
		return -1;
	return (int)syscall(SYS_move_mount, tree, "", target, "",
	    MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
}

static int
mount_over(int source, int target, bool read_only)
{
	AUTO_CLOSE int tree = clone_mount(source);

	return attach(tree, target, read_only);
}

static bool
is_read_only(int fd)
{
	struct statvfs st;

	return fstatvfs(fd, &st) == 0 && (st.f_flag & ST_RDONLY) != 0;
}

static int
mask(int target, const struct stat *st)
{
	AUTO_CLOSE int source = open(
	    S_ISDIR(st->st_mode) ? MASK_FOLDER : MASK_FILE, O_PATH | O_CLOEXEC);
	struct stat cover;

	if (source == -1 || fstat(source, &cover) == -1)
		return -1;
	return same_file(&cover, st) ? 0 : mount_over(source, target, true);
}

static void
enter(int namespace)
{
	if (setns(namespace, CLONE_NEWNS) == -1)
		die_errno("cannot enter the view");
}

/* A mount can be cloned only from within its own namespace. */
static int
cover(const struct pinning *pinning, const char *path, int target)
{
	AUTO_FREE char *name = stand_in_name(path);
	AUTO_CLOSE int fd = stand_in_open(pinning->store, name);

	if (fd == -1)
		die_errno("cannot make the stand-in for %s", path);
	enter(pinning->host);

	AUTO_CLOSE int tree = clone_mount(fd);

	if (tree == -1)
		die_errno("cannot mount the stand-in for %s", path);
	enter(pinning->view);
	return attach(tree, target, is_read_only(target));
}

static int
uncover(const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int folder = open_beneath(AT_FDCWD, parent, O_THROUGH);

	if (folder == -1 || fchdir(folder) == -1)
		return -1;
	return (int)syscall(SYS_umount2, path_name(path), UNMOUNT_AT_ONCE);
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

static bool
is_mount(int fd)
{
	struct statx st;

	return statx(fd, "", AT_EMPTY_PATH, STATX_TYPE, &st) == 0 &&
	    (st.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

static int
pin(const struct pinning *pinning, const char *path, enum pin way,
    time_t *written)
{
	AUTO_CLOSE int target = open_beneath(AT_FDCWD, path, O_HANDLE);
	struct stat st;

	if (target == -1 || fstat(target, &st) == -1)
		return -1;
	if (stand_ins_have(pinning->stand_ins, &st))
		return way == PIN_LIFT ? uncover(path) : 0;
	if (way == PIN_LIFT)
		return 0;
	*written = st.st_mtime;
	if (way >= PIN_COVER && S_ISREG(st.st_mode))
		return cover(pinning, path, target);
	if (way == PIN_MASK)
		return mask(target, &st);
	if (is_mount(target) && (way == PIN_HOLD || is_read_only(target)))
		return 0;
	if (way == PIN_READ && S_ISREG(st.st_mode) && has_session_copy(path))
		return divert(target);
	return mount_over(target, target, way != PIN_HOLD);
}

/* Runs `work' in a child that has the powers of the view's owner. */
static void
as_owner(int view, void (*work)(void *), void *argument)
{
	const pid_t child = fork();

	if (child == 0) {
		const int owner = ioctl(view, NS_GET_USERNS);

		if (owner == -1 || setns(owner, CLONE_NEWUSER) == -1)
			die_errno("cannot enter the view");
		work(argument);
		_exit(0);
	}
	if (wait_for(child) != 0)
		die("ending the session");
}

static enum pin
way_at(const struct message *message, size_t i)
{
	uint64_t way;

	if (i + PIN_WORDS > message->words.count ||
	    !message_number(message, i, PINS - 1, &way))
		die("malformed request");
	return (enum pin)way;
}

/*
 * The stand-ins are not in the view, and a mount can be cloned only in a
 * namespace that we own. So they are opened in a copy of the host's.
 */
static void
open_store(struct pinning *pinning)
{
	if (unshare(CLONE_NEWNS) == -1 ||
	    (pinning->host = open(
		 "/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC)) == -1)
		die_errno("cannot reach the stand-ins");
	pinning->store = stand_ins_open(pinning->stand_ins);
}

/*
 * Stand-ins are filled last, so that an example file which is itself denied has
 * been covered by then.
 */
static void
pin_all(void *argument)
{
	struct pinning *pinning = argument;
	const struct message *message = pinning->message;
	char *const *words = message->words.items;
	AUTO_FREE time_t *written =
	    xcalloc(message->words.count, sizeof(time_t));

	for (size_t i = 0; i < message->words.count; i += PIN_WORDS)
		if (way_at(message, i) >= PIN_COVER && pinning->store == -1)
			open_store(pinning);
	enter(pinning->view);
	/*
	 * A path that has moved is skipped: the monitor sees the move, and pins
	 * again.
	 */
	for (size_t i = 0; i < message->words.count; i += PIN_WORDS)
		if (pin(pinning, words[i + 1], way_at(message, i),
			&written[i]) == -1 &&
		    errno != ENOENT && errno != ENOTDIR && errno != EACCES)
			die_errno("cannot pin %s", words[i + 1]);
	for (size_t i = 0; i < message->words.count; i += PIN_WORDS)
		if (way_at(message, i) >= PIN_COVER)
			stand_in_start(pinning->store, words[i + 1],
			    words[i + 2], written[i]);
}

void
view_pin(int view, struct stand_ins *stand_ins, const struct message *message)
{
	AUTO_CLOSE int store = stand_ins_open(stand_ins);

	as_owner(view, pin_all,
	    &(struct pinning){ view, stand_ins, message, -1, -1 });
	for (size_t i = 0; i < message->words.count; i += PIN_WORDS)
		if (way_at(message, i) >= PIN_COVER)
			stand_ins_add(
			    stand_ins, store, message->words.items[i + 1]);
}

struct finishing {
	int namespace;
	const struct request *request;
};

static void
mask_login(void)
{
	AUTO_CLOSE int fd = open(LOGIN_MOUNT, O_HANDLE | O_CLOEXEC);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1 || mask(fd, &st) == -1)
		die_errno("cannot mask the login");
}

static void
finish(void *argument)
{
	const struct finishing *finishing = argument;
	const struct steps *view = &finishing->request->view;
	struct mount_attr read_only = { .attr_set = MOUNT_ATTR_RDONLY };

	enter(finishing->namespace);
	for (const struct step *step = view->items;
	     step < view->items + view->count; step++)
		if (bwrap_leaves(view, step) &&
		    symlink(step->value, step->path) == -1)
			die_errno("cannot make the view: %s", step->path);
	if (finishing->request->settings[SET_LOGIN] != NULL)
		mask_login();
	if (syscall(SYS_mount_setattr, AT_FDCWD, "/", 0, &read_only,
		sizeof(read_only)) == -1)
		die_errno("cannot make the view read-only");
}

void
view_finish(int namespace, const struct request *request)
{
	as_owner(namespace, finish, &(struct finishing){ namespace, request });
}
