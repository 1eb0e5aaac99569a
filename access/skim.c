#include "access/skim.h"
#include "access/ownership.h"
#include "base/path.h"

/* At most so many files are handed back in one request. */
#define TOGETHER_MAX 1024

struct skim {
	struct stop *folder;
	visit_fn *visit;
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

/* The names of a hard link have to be counted, and the guards read theirs. */
static bool
is_plain(const struct stop *folder, struct node *node)
{
	const struct suspect suspect = { .node = node,
		.judge = folder->sweep->judge,
		.ruling = &folder->ruling,
		.parent = folder->guard };

	return S_ISREG(node->st.st_mode) && node->st.st_nlink == 1 &&
	    !guard_covers(folder->sweep->guards, &suspect);
}

/* Any chmod, ACL, write or rename moves the ctime. */
static bool
spare(struct skim *skim, struct node *node)
{
	const struct stop *folder = skim->folder;
	const struct judge *judge = folder->sweep->judge;

	if (!folder->known || node->st.st_ctime >= folder->sweep->settled ||
	    denials_have_inode(&judge->record.denials, node->st.st_ino) ||
	    attracts_secrets(node) || !is_plain(folder, node))
		return false;

	const struct ruling ruling = judge_node(judge, &folder->ruling, node);

	if (!is_open(node, &ruling))
		return false;
	skim->spared++;
	return true;
}

static void
hand_back_files(struct skim *skim)
{
	struct stop *folder = skim->folder;

	ownership_take_many(folder->node, &skim->runners);
	folder->taking = true;
	for (size_t i = 0; i < skim->runners.count; i++) {
		AUTO_FREE char *path =
		    path_join(folder->node->path, skim->runners.items[i]);

		walk_towards(folder->node, path, skim->visit, folder);
	}
	folder->taking = false;
	strings_free(&skim->runners);
}

/* A guarded or denied file is judged while its owner tells who made it. */
static bool
sort_out(struct node *node, void *context)
{
	struct skim *skim = context;

	if (!owned_by_runner(node))
		return spare(skim, node);
	if (!skim->folder->sweep->hand_back ||
	    skim->folder->ruling.grant == NULL ||
	    !is_plain(skim->folder, node) ||
	    judge_node(skim->folder->sweep->judge, &skim->folder->ruling, node)
		    .access == ACCESS_DENY)
		return false;
	strings_add(&skim->runners, node->name);
	if (skim->runners.count == TOGETHER_MAX)
		hand_back_files(skim);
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
	const struct visitor visitor = { .visit = pass_on,
		.skim = folder->known || sweep->hand_back ? sort_out : NULL,
		.context = &skim,
		.deep = folder->levels == ALL_LEVELS && !sweep->outside };
	const int result = walk_children(folder->node, &visitor);

	if (skim.runners.count > 0)
		hand_back_files(&skim);
	*spared = skim.spared;
	return result;
}
