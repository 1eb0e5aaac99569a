#include <sys/clonefile.h>
#include <sys/stat.h>

#include <copyfile.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/copy.h"
#include "base/memory.h"

int
copy_bytes(int from, int to, off_t size)
{
	(void)size;
	return fcopyfile(from, to, NULL, COPYFILE_DATA) == 0 ? 0 : -1;
}

/* A clone has the original's mode and flags, and a locked one could not go. */
static int
clone_to_name(int from, int dir, const char *name)
{
	struct stat st;

	if (fstat(from, &st) == -1 || st.st_flags != 0 ||
	    fclonefileat(from, dir, name, CLONE_NOOWNERCOPY) == -1)
		return -1;
	return fchmodat(dir, name, 0600, AT_SYMLINK_NOFOLLOW);
}

static int
write_to_name(int from, int dir, const char *name, off_t size)
{
	AUTO_CLOSE int to =
	    openat(dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	return to == -1 ? -1 : copy_bytes(from, to, size);
}

off_t
copy_to_name(int from, int dir, const char *name, off_t size)
{
	struct stat st;

	if (clone_to_name(from, dir, name) == -1 &&
	    write_to_name(from, dir, name, size) == -1)
		return -1;
	return fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) == -1 ? -1
								  : st.st_size;
}

/* The call returns its error, and leaves errno alone. */
int
flush_volume(int fd)
{
	errno = fsync_volume_np(fd, SYNC_VOLUME_FULLSYNC | SYNC_VOLUME_WAIT);
	return errno == 0 ? 0 : -1;
}
