#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "access/walk/contents.h"
#include "base/handle.h"
#include "base/user.h"

/* This avoids readdir(3), whose set-up costs more than a small folder. */
static int
list(int fd, struct strings *folders, struct strings *others)
{
	_Alignas(struct dirent64) char buffer[32768];
	ssize_t length;

	while ((length = getdents64(fd, (void *)buffer, sizeof(buffer))) > 0)
		for (ssize_t at = 0; at < length;) {
			const struct dirent64 *entry =
			    (const void *)(buffer + at);

			if (!equal(entry->d_name, ".") &&
			    !equal(entry->d_name, ".."))
				strings_add(entry->d_type == DT_DIR ||
					    entry->d_type == DT_UNKNOWN
					? folders
					: others,
				    entry->d_name);
			at += entry->d_reclen;
		}
	return (int)length;
}

int
contents_list(int fd, struct strings *folders, struct strings *others)
{
	if (lseek(fd, 0, SEEK_SET) == 0)
		return list(fd, folders, others);

	AUTO_CLOSE int opened =
	    openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return opened == -1 ? -1 : list(opened, folders, others);
}

/*
 * Opens your own folders for reading, which saves a second open. A folder that
 * you cannot search gets a plain handle, so that listing it fails.
 */
int
contents_handle_at(int dir, const char *name, int *fd, struct stat *st)
{
	*fd =
	    openat(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (*fd != -1 && fstat(*fd, st) == 0 && st->st_uid == you()->uid &&
	    (st->st_mode & S_IXUSR) != 0)
		return 0;
	close_fd(fd);
	return handle_at(dir, name, fd, st);
}
