#include <sys/attr.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include "base/file.h"
#include "base/handle.h"
#include "base/user.h"

/* Opening a FIFO or a device has effects, and a socket cannot be opened. */
static bool
can_be_held(const struct stat *st)
{
	return S_ISREG(st->st_mode) || S_ISDIR(st->st_mode) ||
	    S_ISLNK(st->st_mode);
}

/* A grant may lie below another's folder, which you can search but not read. */
static bool
is_passage(const struct stat *st)
{
	return S_ISDIR(st->st_mode) && st->st_uid != you()->uid &&
	    (find_runner() == NULL || st->st_uid != runner()->uid);
}

/*
 * The privacy controls refuse with EPERM. EACCES in a folder that you can
 * search comes from the file's own ACL. A session could hide what it made that
 * way, so such a file is described as a folder of the runner's.
 */
static int
describe(int dir, const char *name, struct stat *st)
{
	if (fstatat(dir, name, st, AT_SYMLINK_NOFOLLOW) == 0)
		return 0;
	if (errno == EACCES && find_runner() != NULL &&
	    fstatat(dir, ".", st, 0) == 0) {
		*st = (struct stat){ .st_dev = st->st_dev,
			.st_mode = S_IFDIR,
			.st_uid = runner()->uid };
		return 0;
	}
	if (errno == EPERM)
		errno = EACCES;
	return -1;
}

int
handle_at(int dir, const char *name, int *fd, struct stat *st)
{
	if (describe(dir, name, st) == -1)
		return -1;
	if (!can_be_held(st))
		return 0;
	*fd = openat(dir, name, O_HANDLE | O_CLOEXEC);
	if (*fd == -1 && errno == EACCES && is_passage(st))
		*fd = openat(dir, name, O_THROUGH | O_NOFOLLOW | O_CLOEXEC);
	if (*fd != -1 && fstat(*fd, st) == 0)
		return 0;
	close_fd(fd);
	return errno == EACCES || errno == EPERM || errno == EOPNOTSUPP ? 0
									: -1;
}

void
handle_thread_begin(void)
{
}

struct timespec
handle_birth(int fd)
{
	struct stat st;

	return fstat(fd, &st) == 0 ? st.st_birthtimespec
				   : (struct timespec){ 0 };
}

/* PATH_FROM_ID promises ids that are "persistent and not recycled". */
char *
handle_volume(int fd)
{
	struct attrlist wanted = { .bitmapcount = ATTR_BIT_MAP_COUNT,
		.volattr =
		    ATTR_VOL_INFO | ATTR_VOL_CAPABILITIES | ATTR_VOL_UUID };
	struct {
		uint32_t length;
		vol_capabilities_attr_t can;
		uuid_t uuid;
	} volume;
	uuid_string_t text;

	if (fgetattrlist(fd, &wanted, &volume, sizeof(volume), 0) == -1 ||
	    (volume.can.capabilities[VOL_CAPABILITIES_FORMAT] &
		volume.can.valid[VOL_CAPABILITIES_FORMAT] &
		VOL_CAP_FMT_PATH_FROM_ID) == 0)
		return NULL;
	uuid_unparse(volume.uuid, text);
	return xstrdup(text);
}

/*
 * macOS can reopen a file only by its name, so nothing is truncated until that
 * name is known to lead to the same file.
 */
static int
reopen(int fd, int flags)
{
	AUTO_FREE char *path = handle_path(fd);
	AUTO_CLOSE int again = path == NULL
	    ? -1
	    : open(path,
		  (flags & ~O_TRUNC) | O_NOFOLLOW_ANY | O_NONBLOCK | O_CLOEXEC);
	struct stat held, found;

	if (again == -1 || fstat(fd, &held) == -1 || fstat(again, &found) == -1)
		return -1;
	if (!same_file(&held, &found)) {
		errno = EBUSY;
		return -1;
	}
	return (flags & O_TRUNC) != 0 && ftruncate(again, 0) == -1
	    ? -1
	    : steal_fd(&again);
}

/* A handle is open for reading already, and for nothing else. */
int
handle_open(int fd, int flags)
{
	if (flags != O_RDONLY)
		return reopen(fd, flags);
	return lseek(fd, 0, SEEK_SET) == -1 ? -1
					    : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

int
handle_chmod(int fd, mode_t mode)
{
	return fchmod(fd, mode & ALLPERMS);
}

/*
 * macOS moves a file's time of birth back when it gets an earlier time of
 * modification, so the time of birth is set again afterwards.
 */
static struct attrlist birth_alone = { .bitmapcount = ATTR_BIT_MAP_COUNT,
	.commonattr = ATTR_CMN_CRTIME };

int
handle_utimes(int fd, const struct timespec times[2])
{
	struct stat st;

	if (fstat(fd, &st) == -1 || futimens(fd, times) == -1)
		return -1;
	return fsetattrlist(fd, &birth_alone, &st.st_birthtimespec,
	    sizeof(st.st_birthtimespec), 0);
}

int
handle_chgrp(int fd, gid_t gid)
{
	return fchown(fd, (uid_t)-1, gid);
}

char *
handle_path(int fd)
{
	char path[MAXPATHLEN];

	return fcntl(fd, F_GETPATH, path) == -1 ? NULL : xstrdup(path);
}

const char *
handle_filesystem(int fd)
{
	static _Thread_local struct statfs volume;

	if (fstatfs(fd, &volume) == -1)
		return "of an unknown kind";
	if (volume.f_flags & MNT_IGNORE_OWNERSHIP)
		return "set to ignore ownership";
	return volume.f_fstypename;
}
