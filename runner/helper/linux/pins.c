/*
 * Mounting a file onto itself stops delete, rename and replace, and leaves
 * stat(2) as it was. We own the view's namespace, so a child of ours can enter
 * it at any time; bubblewrap would take quadratic time over the same mounts.
 * A stand-in is mounted in the same way.
 */
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/pin.h"
#include "channel/stand_in.h"
#include "runner/helper/linux/mounts.h"
#include "runner/helper/linux/pins.h"
#include "runner/helper/stand_ins.h"
#include "runner/sandbox/linux/bwrap.h"

/* MNT_DETACH | UMOUNT_NOFOLLOW, whose header clashes with <linux/mount.h>. */
#define UNMOUNT_AT_ONCE (2 | 8)
#define PIN_WORDS 3

/* The pins of one message, while a child carries them out. */
struct pinning {
	const struct pins *pins;
	int store; /* the folder of stand-ins */
	int host;  /* the mount namespace in which that was opened */
};

static bool
is_read_only(int fd)
{
	struct statvfs st;

	return fstatvfs(fd, &st) == 0 && (st.f_flag & ST_RDONLY) != 0;
}

/* A mount can be cloned only from within its own namespace. */
static int
cover(const struct pinning *pinning, const char *path, int target)
{
	AUTO_FREE char *name = stand_in_name(path);
	AUTO_CLOSE int fd = stand_in_open(pinning->store, name);

	if (fd == -1)
		die_errno("cannot make the stand-in for %s", path);
	enter_namespace(pinning->host);

	AUTO_CLOSE int tree = mount_clone(fd);

	if (tree == -1)
		die_errno("cannot mount the stand-in for %s", path);
	enter_namespace(pinning->pins->view);
	return mount_attach(tree, target, is_read_only(target));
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

static char *
in_view(const struct pins *pins, const char *path)
{
	const char *rest = pins->message->kind == MSG_MOUNT
	    ? path_within(path, pins->message->words.items[MOUNT_PATH])
	    : NULL;

	if (rest != NULL)
		return path_join(OPENED, rest);
	return path_within_any(path, strings_words(&pins->sandbox->opened))
	    ? format(OPENED "%s", path)
	    : xstrdup(path);
}

static int
pin(const struct pinning *pinning, const char *path, enum pin way,
    time_t *written)
{
	AUTO_FREE char *shown = in_view(pinning->pins, path);
	AUTO_CLOSE int target = open_beneath(AT_FDCWD, shown, O_HANDLE);
	struct stat st;

	if (target == -1 || fstat(target, &st) == -1)
		return -1;
	if (stand_ins_have(&pinning->pins->sandbox->stand_ins, &st))
		return way == PIN_LIFT ? uncover(shown) : 0;
	if (way == PIN_LIFT)
		return 0;
	*written = st.st_mtime;
	if (way >= PIN_COVER && S_ISREG(st.st_mode))
		return cover(pinning, path, target);
	if (way == PIN_MASK)
		return mount_mask(target, &st);
	if (is_mount(target) && (way == PIN_HOLD || is_read_only(target)))
		return 0;
	if (way == PIN_READ && S_ISREG(st.st_mode) && has_session_copy(shown))
		return divert(target);
	return mount_over(target, target, way != PIN_HOLD);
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
 * Stand-ins are filled last, so that an example file which is itself denied has
 * been covered by then.
 */
void
pins_place(const struct pins *pins, int host)
{
	const struct message *message = pins->message;
	char *const *words = message->words.items;
	const size_t count = message->words.count;
	struct pinning pinning = { pins, -1, host };
	AUTO_FREE time_t *written = xcalloc(count, sizeof(time_t));

	if (host != -1) {
		enter_namespace(host);
		pinning.store = stand_ins_open(&pins->sandbox->stand_ins);
	}
	enter_namespace(pins->view);
	/*
	 * A path that has moved is skipped: the monitor sees the move, and pins
	 * again.
	 */
	for (size_t i = pins->first; i < count; i += PIN_WORDS)
		if (pin(&pinning, words[i + 1], way_at(message, i),
			&written[i]) == -1 &&
		    errno != ENOENT && errno != ENOTDIR && errno != EACCES)
			die_errno("cannot pin %s", words[i + 1]);
	for (size_t i = pins->first; i < count; i += PIN_WORDS) {
		AUTO_FREE char *shown = in_view(pins, words[i + 1]);

		if (way_at(message, i) >= PIN_COVER)
			stand_in_start(pinning.store, words[i + 1], shown,
			    words[i + 2], written[i]);
	}
}

void
pins_note(const struct pins *pins)
{
	const struct message *message = pins->message;
	struct stand_ins *stand_ins = &pins->sandbox->stand_ins;
	AUTO_CLOSE int store = stand_ins_open(stand_ins);

	for (size_t i = pins->first; i < message->words.count; i += PIN_WORDS)
		if (way_at(message, i) >= PIN_COVER)
			stand_ins_add(
			    stand_ins, store, message->words.items[i + 1]);
}

/* The stand-ins are not in the view, so only they need the host's namespace. */
static void
pin_all(void *argument)
{
	const struct pins *pins = argument;
	int host = -1;

	for (size_t i = 0; i < pins->message->words.count && host == -1;
	     i += PIN_WORDS)
		if (way_at(pins->message, i) >= PIN_COVER)
			host = enter_host();
	pins_place(pins, host);
}

void
sandbox_pin(struct sandbox *sandbox, const struct message *message)
{
	struct pins pins = { sandbox, sandbox->view, message, 0 };

	if (!as_owner(sandbox->view, pin_all, &pins))
		die("ending the session");
	pins_note(&pins);
}
