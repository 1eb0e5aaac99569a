#include <errno.h>
#include <stdio.h>

#include "base/replace.h"

/* libproc does not show you the runner's descriptors. */
bool
has_writer(int handle)
{
	(void)handle;
	return false;
}

int
swap_names(int dir, const char *a, const char *b)
{
	if (renameatx_np(dir, a, dir, b, RENAME_SWAP) == 0)
		return 0;
	if (errno == ENOTSUP)
		errno = EINVAL;
	return -1;
}
