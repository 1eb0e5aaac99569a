#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <unistd.h>

#include "base/copy.h"
#include "base/memory.h"

/* Unlike copy_file_range(2), sendfile(2) works between any two filesystems. */
int
copy_bytes(int from, int to, off_t size)
{
	if (size == 0 || ioctl(to, FICLONE, from) == 0)
		return 0;
	for (off_t done = 0; done < size;) {
		const ssize_t sent =
		    sendfile(to, from, &done, (size_t)(size - done));

		if (sent == -1 && errno != EINTR)
			return -1;
		if (sent == 0)
			break;
	}
	return 0;
}

off_t
copy_to_name(int from, int dir, const char *name, off_t size)
{
	AUTO_CLOSE int to =
	    openat(dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	struct stat st;

	if (to == -1 || copy_bytes(from, to, size) == -1 ||
	    fstat(to, &st) == -1)
		return -1;
	return st.st_size;
}

int
flush_volume(int fd)
{
	return syncfs(fd);
}
