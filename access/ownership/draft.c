#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "access/ownership/draft.h"
#include "access/ownership/rpc.h"
#include "base/file.h"
#include "base/replace.h"
#include "base/say.h"

/* The session may have taken write access to the folder away. */
static int
begin(struct draft *draft, const struct node *folder)
{
	AUTO_FREE char *token = random_name();

	draft->folder = folder;
	draft->name = format(DRAFT_PREFIX "%s", token);
	return faccessat(folder->fd, ".", W_OK, 0) == -1 && errno == EACCES
	    ? rpc_open_up(folder)
	    : 0;
}

int
draft_file(struct draft *draft, const struct node *folder, mode_t mode,
    struct wish wish)
{
	if (begin(draft, folder) == -1)
		return -1;
	draft->fd = openat(folder->fd, draft->name,
	    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	return draft->fd == -1 ? -1 : rights_start(draft->fd, mode, wish);
}

int
draft_link(struct draft *draft, const struct node *folder, const char *target)
{
	return begin(draft, folder) == -1
	    ? -1
	    : symlinkat(target, folder->fd, draft->name);
}

int
draft_place(struct draft *draft, const char *name, const struct stat *old)
{
	const int dir = draft->folder->fd;
	struct stat st;

	if (old == NULL)
		return renameat(dir, draft->name, dir, name);
	if (swap_names(dir, draft->name, name) == -1)
		return errno == EINVAL ? draft_place(draft, name, NULL) : -1;
	if (fstatat(dir, draft->name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    same_file(&st, old))
		return 0;
	/* Another file has come meanwhile, and has to get its name back. */
	if (swap_names(dir, draft->name, name) == -1 && errno != ENOENT) {
		warning_errno("%s/%s is now called %s", draft->folder->path,
		    name, draft->name);
		/* So draft_end() does not remove it. */
		free_pointer(&draft->name);
		draft->name = NULL;
		return -1;
	}
	errno = ENOENT;
	return -1;
}

void
draft_end(struct draft *draft)
{
	const int error = errno;

	if (draft->name != NULL)
		unlinkat(draft->folder->fd, draft->name, 0);
	free_pointer(&draft->name);
	close_fd(&draft->fd);
	errno = error;
}
