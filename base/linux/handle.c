#include <sys/stat.h>
#include <sys/vfs.h>

#include <fcntl.h>
#include <linux/magic.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/handle.h"
#include "base/linux/fd_name.h"

static _Thread_local const char *fd_folder = "/proc/self/fd/";

/*
 * The thread makes /proc/self/fd its own current folder, since looking that up
 * for every file takes a tenth of a grant's time.
 */
void
handle_thread_begin(void)
{
	if (unshare(CLONE_FS) == 0 && chdir(fd_folder) == 0)
		fd_folder = "";
}

struct fd_name
fd_name(int fd)
{
	struct fd_name name;

	snprintf(name.text, sizeof(name.text), "%s%d", fd_folder, fd);
	return name;
}

bool
fd_is_open(int fd)
{
	return (fcntl(fd, F_GETFL) & O_PATH) == 0;
}

int
handle_at(int dir, const char *name, int *fd, struct stat *st)
{
	*fd = openat(dir, name, O_HANDLE | O_CLOEXEC);
	return *fd == -1 ? -1 : fstat(*fd, st);
}

struct timespec
handle_birth(int fd)
{
	struct statx st;

	if (statx(fd, "", AT_EMPTY_PATH, STATX_BTIME, &st) == -1 ||
	    (st.stx_mask & STATX_BTIME) == 0)
		return (struct timespec){ 0 };
	return (struct timespec){ st.stx_btime.tv_sec, st.stx_btime.tv_nsec };
}

char *
handle_volume(int fd)
{
	(void)fd;
	return NULL;
}

int
handle_open(int fd, int flags)
{
	return open(
	    fd_name(fd).text, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

int
handle_chmod(int fd, mode_t mode)
{
	return chmod(fd_name(fd).text, mode);
}

int
handle_utimes(int fd, const struct timespec times[2])
{
	return fd_is_open(fd) ? futimens(fd, times)
			      : utimensat(AT_FDCWD, fd_name(fd).text, times, 0);
}

int
handle_chgrp(int fd, gid_t gid)
{
	return fchownat(fd, "", (uid_t)-1, gid, AT_EMPTY_PATH);
}

char *
handle_path(int fd)
{
	return read_link(AT_FDCWD, fd_name(fd).text);
}

const char *
handle_filesystem(int fd)
{
	static const struct {
		unsigned long magic;
		const char *name;
	} known[] = {
		{ RAMFS_MAGIC, "ramfs" },
		{ TMPFS_MAGIC, "tmpfs" },
		{ EXT4_SUPER_MAGIC, "ext4" },
		{ BTRFS_SUPER_MAGIC, "btrfs" },
		{ NFS_SUPER_MAGIC, "nfs" },
		{ MSDOS_SUPER_MAGIC, "vfat" },
		{ V9FS_MAGIC, "9p" },
		{ ECRYPTFS_SUPER_MAGIC, "ecryptfs" },
		{ OVERLAYFS_SUPER_MAGIC, "overlay" },
		{ 0x65735546, "fuse" },
		{ 0x2fc12fc1, "zfs" },
		{ 0x2011bab0, "exfat" },
		{ 0xff534d42, "cifs" },
		{ 0xfe534d42, "cifs" },
	};
	struct statfs st;

	if (fstatfs(fd, &st) == 0)
		for (size_t i = 0; i < COUNT(known); i++)
			if ((unsigned long)st.f_type == known[i].magic)
				return known[i].name;
	return "of an unknown kind";
}
