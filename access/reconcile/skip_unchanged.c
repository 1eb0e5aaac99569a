#include <errno.h>

#include "access/guard/guard.h"
#include "access/ownership/ownership.h"
#include "access/reconcile/notes.h"
#include "access/reconcile/skip_unchanged.h"
#include "access/walk/walk.h"
#include "base/path.h"

/* At most so many files are handed back in one request. */
#define TOGETHER_MAX 1024

struct skip {
	struct visit *folder;
	size_t spared;
	struct strings runners; /* files to be handed back together */
};

/*
 * The group bits are the mask, which a denial or a private key would have left
 * narrower.
 */
static bool
is_open(const struct node *node, const struct ruling *ruling)
{
	const mode_t mode = node->st.st_mode;

	return ruling->access == ACCESS_WRITE && owned_by_you(node) &&
	    (mode & S_IRUSR) != 0 && ((mode >> 3) & ~mode & S_IRWXG) == 0;
}

/* Hard links and guarded files always need a full visit. */
static bool
is_plain(const struct visit *folder, struct node *node)
{
	const struct input input = { .node = node,
		.judge = folder->pass->judge,
		.ruling = &folder->ruling,
		.parent = folder->guard };

	return S_ISREG(node->st.st_mode) && node->st.st_nlink == 1 &&
	    !guard_covers(folder->pass->guards, &input);
}

/* Any chmod, ACL, write or rename moves the ctime. */
static bool
skip_if_unchanged(struct node *node, void *context)
{
	struct skip *skip = context;
	const struct visit *folder = skip->folder;
	const struct judge *judge = folder->pass->judge;

	if (owned_by_runner(node) || !folder->known ||
	    node->st.st_ctime >= folder->pass->reconciled ||
	    denials_have_inode(&judge->record.denials, node->st.st_ino) ||
	    attracts_secrets(node) || !is_plain(folder, node))
		return false;

	const struct ruling ruling = judge_node(judge, &folder->ruling, node);

	if (!is_open(node, &ruling))
		return false;
	skip->spared++;
	return true;
}

static void
hand_back_files(struct skip *skip)
{
	struct visit *folder = skip->folder;

	if (!folder->pass->failed)
		ownership_take_many(folder->node, &skip->runners);
	/* On macOS each file is still to be taken, and is judged after that. */
	folder->taking = HAS_NAMESPACES;
	for (size_t i = 0; i < skip->runners.count; i++) {
		AUTO_FREE char *path =
		    path_join(folder->node->path, skip->runners.items[i]);

		if (!walk_towards(folder->node, path, reconcile_node, folder) &&
		    walk_has_failed(errno))
			pass_fail(folder->pass, path);
	}
	folder->taking = false;
	strings_free(&skip->runners);
}

/* A guarded or denied file is judged while its owner tells who made it. */
static bool
skip_or_collect(struct node *node, void *context)
{
	struct skip *skip = context;

	if (!owned_by_runner(node))
		return skip_if_unchanged(node, skip);
	if (skip->folder->ruling.grant == NULL ||
	    !is_plain(skip->folder, node) ||
	    judge_node(skip->folder->pass->judge, &skip->folder->ruling, node)
		    .access == ACCESS_DENY)
		return false;
	strings_add(&skip->runners, node->name);
	if (skip->runners.count == TOGETHER_MAX)
		hand_back_files(skip);
	return true;
}

static void
pass_on(struct node *node, void *context)
{
	const struct skip *skip = context;

	if (!is_folder(node))
		skip->folder->pass->tallies[REREAD]++;
	reconcile_node(node, skip->folder);
}

static int
walk_skipping(struct visit *folder, skip_fn *filter)
{
	struct skip skip = { .folder = folder };
	const int result = walk_children(folder->node,
	    &(struct visitor){ .visit = pass_on,
		.skip = filter,
		.context = &skip,
		.deep = folder->levels == ALL_LEVELS });
	const int error = errno;

	if (skip.runners.count > 0)
		hand_back_files(&skip);
	pass_tick(folder->pass, skip.spared);
	errno = error;
	return result;
}

int
skip_unchanged(struct visit *folder)
{
	return walk_skipping(folder, folder->known ? skip_if_unchanged : NULL);
}

int
skip_and_hand_back(struct visit *folder)
{
	return walk_skipping(folder, skip_or_collect);
}
