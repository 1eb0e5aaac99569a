/* The entry that a folder hands down for you has the right "chown". */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "access/acl/rights.h"
#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "base/user.h"

const char *
ownership_obstacle(void)
{
	return NULL;
}

/* A FIFO or a socket cannot be held, so it goes by name. */
static int
change_owner(const struct node *node)
{
	const gid_t gid =
	    node->st.st_gid == runner()->gid ? you()->gid : (gid_t)-1;

	return node->fd != -1 ? fchown(node->fd, you()->uid, gid)
			      : fchownat(node->parent->fd, node->name,
				    you()->uid, gid, AT_SYMLINK_NOFOLLOW);
}

/* An owner can take your entry away or lock the file, and can undo either. */
int
ownership_take(const struct node *node)
{
	if (change_owner(node) == -1 &&
	    ((errno != EPERM && errno != EACCES) || rpc_reach(node) == -1 ||
		change_owner(node) == -1))
		return -1;
	return node->fd != -1 ? rights_weed(node->fd, node->parent->fd) : 0;
}

/* With no helper to ask, one at a time is as fast. */
void
ownership_take_many(const struct node *folder, const struct strings *names)
{
	(void)folder;
	(void)names;
}

/* Only root can give a file away. */
int
ownership_give(const struct node *node)
{
	(void)node;
	errno = ENOTSUP;
	return -1;
}

void
ownership_end(void)
{
}
