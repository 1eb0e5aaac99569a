#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <fcntl.h>
#include <linux/mount.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <unistd.h>

#include "base/file.h"
#include "base/run.h"
#include "base/say.h"
#include "runner/helper/linux/mounts.h"
#include "runner/sandbox/linux/bwrap.h"

#ifndef AT_RECURSIVE
#define AT_RECURSIVE 0x8000
#endif

bool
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
	return wait_for(child) == 0;
}

int
enter_host(void)
{
	const int host = unshare(CLONE_NEWNS) == 0
	    ? open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC)
	    : -1;

	if (host == -1)
		die_errno("cannot reach the host's files");
	return host;
}

void
enter_namespace(int namespace)
{
	if (setns(namespace, CLONE_NEWNS) == -1)
		die_errno("cannot enter the view");
}

int
mount_clone(int fd)
{
	return (int)syscall(SYS_open_tree, fd, "",
	    OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE |
		AT_SYMLINK_NOFOLLOW);
}

int
mount_attach(int tree, int target, bool read_only)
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

int
mount_writable(int folder)
{
	struct mount_attr attributes = { .attr_clr = MOUNT_ATTR_RDONLY };
	AUTO_CLOSE int tree = mount_clone(folder);

	return tree == -1 ||
		syscall(SYS_mount_setattr, tree, "", AT_EMPTY_PATH, &attributes,
		    sizeof(attributes)) == -1
	    ? -1
	    : steal_fd(&tree);
}

int
mount_over(int source, int target, bool read_only)
{
	AUTO_CLOSE int tree = mount_clone(source);

	return mount_attach(tree, target, read_only);
}

int
mount_mask(int target, const struct stat *st)
{
	AUTO_CLOSE int source = open(
	    S_ISDIR(st->st_mode) ? MASK_FOLDER : MASK_FILE, O_PATH | O_CLOEXEC);
	struct stat cover;

	if (source == -1 || fstat(source, &cover) == -1)
		return -1;
	return same_file(&cover, st) ? 0 : mount_over(source, target, true);
}
