#include "access/skim.h"
#include "access/local_settings.h"
#include "access/owner.h"
#include "base/signals.h"

/* Whoever opens a leased file waits, so a batch must not take long. */
#define BATCHED_SIZE_MAX (1 << 20)

struct skim {
	struct stop *folder;
	visit_fn *visit;
	size_t spared;
	struct node *batch; /* files of the runner's, to be leased together */
	size_t batched;
};

/*
 * Any chmod, ACL, write or rename moves the ctime. The group bits are the mask,
 * which a denial or a private key would have left narrower.
 */
bool
is_untouched(const struct stop *folder, const struct node *node,
    const struct ruling *ruling)
{
	const mode_t mode = node->st.st_mode;

	return folder->known && node->st.st_ctime < folder->sweep->settled &&
	    ruling->access == ACCESS_WRITE && owned_by_you(node) &&
	    ((mode >> 3) & ~mode & S_IRWXG) == 0;
}

/* The names of a hard link have to be counted, and the guards read theirs. */
static bool
is_plain(const struct stop *folder, const struct node *node)
{
	const struct suspect suspect = { .node = node,
		.judge = folder->sweep->judge,
		.parent = folder->guard };

	return S_ISREG(node->st.st_mode) && node->st.st_nlink == 1 &&
	    !is_local_settings(node) &&
	    !guard_covers(folder->sweep->guards, &suspect);
}

static bool
spare(const struct node *node, void *context)
{
	struct skim *skim = context;
	const struct stop *folder = skim->folder;
	const struct judge *judge = folder->sweep->judge;

	if (node->st.st_ctime >= folder->sweep->settled ||
	    denials_have_inode(&judge->record.denials, node->st.st_ino) ||
	    !is_plain(folder, node))
		return false;

	const struct ruling ruling = judge_node(judge, &folder->ruling, node);

	if (!is_untouched(folder, node, &ruling))
		return false;
	skim->spared++;
	return true;
}

static void
visit_batch(struct skim *skim)
{
	struct node *const end = skim->batch + skim->batched;

	if (!signals_deferred())
		owner_lease(skim->batch, skim->batched);
	for (struct node *node = skim->batch; node < end; node++) {
		if (node->leased)
			skim->visit(node, skim->folder);
		else {
			close_fd(&node->fd);
			walk_towards(node->parent, node->path, skim->visit,
			    skim->folder);
		}
		node_close(node);
	}
	skim->batched = 0;
}

static bool
batch(const struct node *node, void *context)
{
	struct skim *skim = context;

	if (!owned_by_runner(node) || node->st.st_size > BATCHED_SIZE_MAX ||
	    !is_plain(skim->folder, node))
		return false;
	if (skim->batch == NULL)
		skim->batch = xcalloc(LEASES_MAX, sizeof(*skim->batch));

	struct node *kept = &skim->batch[skim->batched++];

	node_name(kept, node->parent, node->name);
	kept->st = node->st;
	if (skim->batched == LEASES_MAX)
		visit_batch(skim);
	return true;
}

static void
pass_on(struct node *node, void *context)
{
	const struct skim *skim = context;

	skim->visit(node, skim->folder);
}

int
skim_children(struct stop *folder, visit_fn *visit, size_t *spared)
{
	const struct sweep *sweep = folder->sweep;
	struct skim skim = { .folder = folder, .visit = visit };
	struct visitor visitor = { .visit = pass_on, .context = &skim };

	if (owned_by_you(folder->node)) {
		visitor.skim = folder->known ? spare : NULL;
		visitor.deep = folder->levels == ALL_LEVELS && !sweep->outside;
	} else if (owned_by_runner(folder->node) && sweep->hand_back &&
	    !sweep->dry) {
		visitor.skim = batch;
		visitor.slow = true;
	}

	const int result = walk_children(folder->node, &visitor);

	if (skim.batched > 0)
		visit_batch(&skim);
	free_pointer(&skim.batch);
	*spared = skim.spared;
	return result;
}
