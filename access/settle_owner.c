/* A sweep at a node of the runner's. */
#include <errno.h>

#include "access/denied_copy.h"
#include "access/owner.h"
#include "access/ownership.h"
#include "access/settle.h"
#include "base/file.h"
#include "policy/held.h"

static int
take_in_place(struct node *node)
{
	if (ownership_take(node) == -1)
		return -1;
	return node->fd != -1 ? fstat(node->fd, &node->st) : node_reopen(node);
}

/* An owner can undo any ACL, so what is denied cannot wait for the exit. */
static int
take(struct stop *stop)
{
	struct node *node = stop->node;
	const bool secret = is_denied(stop) && S_ISREG(node->st.st_mode);
	const bool stands_in = secret && made_keep(stop);
	const struct timespec written = node->st.st_mtim;

	if (((!stop->sweep->alone && secret) || take_in_place(node) == -1) &&
	    (!secret || denied_copy(node, stands_in) == -1))
		return -1;
	/* You may have written to it the moment that it became yours. */
	stop->made &= !is_later(node->st.st_mtim, written);
	return 0;
}

/* Its other name is a guarded one, which would be opened with it. */
static bool
is_held_elsewhere(const struct stop *stop)
{
	if (stop->node->st.st_nlink == 1 || is_folder(stop->node) ||
	    stop->rights == NULL || !rights_held(stop->rights))
		return false;

	AUTO_HELD_LIST struct held_list list = held_list(WORDS("/"));
	struct stat st;

	for (size_t i = 0; i < list.count; i++)
		if (lstat(list.items[i].path, &st) == 0 &&
		    same_file(&st, &stop->node->st))
			return true;
	return false;
}

void
settle_owner(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;

	stop->taken = stop->above->taking && owned_by_you(node);
	if (owned_by_runner(node) && is_held_elsewhere(stop))
		return;
	if (owned_by_runner(node)) {
		if (sweep->dry || sweep->judge->accountless ||
		    !(sweep->hand_back || is_denied(stop)) ||
		    (is_denied(stop) && made_stays(stop))) {
			sweep->tallies[RUNNERS] += !sweep->outside;
			return;
		}
		stop->taken = take(stop) == 0;
		stop->stuck = !stop->taken && errno != ENOENT;
		if (stop->stuck)
			settle_count(stop, RUNNERS, errno);
		read_rights(stop);
	}
	sweep->tallies[HANDED_BACK] += stop->taken;
}

/* It may be about to hold a key: see settle_new_key(). */
static bool
is_unwritten(const struct stop *stop)
{
	return stop->sweep->patient && !is_folder(stop->node) &&
	    stop->node->st.st_size == 0 && node_is_young(stop->node);
}

/*
 * What is private stays so while the session runs, since its tools may check.
 * If it cannot be handed back afterwards, you need a way in all the same.
 */
void
settle_sharing(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;

	if (!owned_by_runner(node) || sweep->dry || stop->rights == NULL ||
	    !(is_folder(node) || S_ISREG(node->st.st_mode)) ||
	    rights_shared(stop->rights) || is_held_elsewhere(stop))
		return;
	if (stop->stuck)
		owner_ask(MSG_OPEN, node);
	else if (sweep->outside || is_denied(stop) ||
	    (node->st.st_mode & (S_IRWXG | S_IRWXO)) == 0)
		return;
	else if (is_unwritten(stop))
		sweep_note(sweep, &sweep->later, node->path);
	else
		owner_ask(MSG_SHARE, node);
}
