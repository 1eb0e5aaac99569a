#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include "access/walk/contents.h"
#include "base/handle.h"

int
contents_list(int fd, struct strings *folders, struct strings *others)
{
	AUTO_CLOSE int opened =
	    openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *stream = opened == -1 ? NULL : fdopendir(opened);
	const struct dirent *entry;

	if (stream == NULL)
		return -1;
	steal_fd(&opened);
	while (errno = 0, (entry = readdir(stream)) != NULL)
		if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
			strings_add(entry->d_type == DT_DIR ||
				    entry->d_type == DT_UNKNOWN
				? folders
				: others,
			    entry->d_name);

	const int error = errno;

	closedir(stream);
	errno = error;
	return error == 0 ? 0 : -1;
}

/* A handle is an open file here, so there is no cheaper way. */
int
contents_handle_at(int dir, const char *name, int *fd, struct stat *st)
{
	return handle_at(dir, name, fd, st);
}
