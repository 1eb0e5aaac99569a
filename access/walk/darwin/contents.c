#include "access/walk/contents.h"
#include "base/file.h"
#include "base/handle.h"

int
contents_list(int fd, struct strings *folders, struct strings *others)
{
	return list_folder_apart(fd, folders, others);
}

/* A handle is an open file here, so there is no cheaper way. */
int
contents_handle_at(int dir, const char *name, int *fd, struct stat *st)
{
	return handle_at(dir, name, fd, st);
}
