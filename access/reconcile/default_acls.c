#include <errno.h>

#include "access/ownership/rpc.h"
#include "access/reconcile/default_acls.h"
#include "access/walk/walk.h"
#include "base/say.h"

static int
disinherit(const struct node *folder, const struct originals *originals)
{
	AUTO_FREE struct rights *rights = rights_read(folder->fd, &folder->st);

	if (rights == NULL || rights_inherit(rights) == ACCESS_NONE)
		return 0;
	return owned_by_runner(folder)
	    ? rpc_hand_down(folder, ACCESS_NONE)
	    : rights_hand_down(rights, ACCESS_NONE, originals);
}

/*
 * A folder comes before its children, so none that you make now is missed. On
 * ext4 each removal frees a block, and may wait for the disk to discard it.
 */
static void
close_folder(struct node *node, void *originals)
{
	const struct visitor visitor = { .visit = close_folder,
		.context = originals,
		.deep = true,
		.folders_only = true,
		.waits = true };

	if (!is_folder(node) || node->depth >= DEPTH_MAX)
		return;
	if (disinherit(node, originals) == -1)
		warning_errno("%s keeps its default ACL", node->path);
	if (walk_children(node, &visitor) == -1 && walk_has_failed(errno))
		warning_errno("default ACLs may remain in %s", node->path);
}

void
default_acls_remove(const struct judge *judge, const char *tree)
{
	struct originals originals = { .saved = judge->record.originals };

	walk_to(tree, close_folder, &originals);
}
