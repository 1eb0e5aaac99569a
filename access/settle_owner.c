/* A sweep at a node of the runner's. */
#include <errno.h>

#include "access/handback.h"
#include "access/minted.h"
#include "access/owner.h"
#include "access/settle.h"

/* An owner can undo any ACL, so what is denied cannot wait for the exit. */
static bool
wants_handback(const struct stop *stop)
{
	const struct node *node = stop->node;

	return !stop->sweep->dry && owned_by_runner(node) &&
	    (owned_by_you(node->parent) || owned_by_runner(node->parent)) &&
	    (stop->sweep->hand_back || is_denied(stop));
}

/*
 * The group bits are the mask, which binds your entry. A folder that your tools
 * can enter has to be one that we can list.
 */
static bool
wants_sharing(const struct node *node)
{
	const mode_t mode = node->st.st_mode;
	const mode_t wanted =
	    (mode >> 3) | (S_ISDIR(mode) ? S_IRGRP | S_IXGRP : 0);

	return (S_ISREG(mode) || S_ISDIR(mode)) &&
	    (mode & (S_IRWXG | S_IRWXO)) != 0 &&
	    (wanted & ~mode & S_IRWXG) != 0;
}

/* A private file may hold a key, which is not looked for until it is yours. */
static enum access
access_for_copy(const struct stop *stop)
{
	return stop->rights == NULL || rights_private(stop->rights)
	    ? ACCESS_NONE
	    : stop->ruling.access;
}

void
settle_owner(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	struct node *node = stop->node;
	int error = 0;

	if (wants_handback(stop)) {
		const struct terms terms = { stop->rights,
			access_for_copy(stop),
			is_denied(stop) && !sweep->alone && !is_young(node) };

		if ((stop->rights != NULL || S_ISLNK(node->st.st_mode)) &&
		    handback(node, &terms) == 0) {
			sweep->tallies[HANDED_BACK]++;
			if (is_denied(stop))
				minted_add(node);
			read_rights(stop);
			return;
		}
		error = errno;
		if (error == EBUSY && is_denied(stop))
			sweep_note(sweep, &sweep->later, node->path);
	}
	if (!owned_by_runner(node) || (sweep->outside && error == 0) ||
	    error == ENOENT)
		return;
	settle_count(stop, RUNNERS, error);
	if (!sweep->dry && !is_folder(node) && wants_sharing(node))
		owner_share(node);
}

void
settle_folder_owner(struct stop *stop)
{
	struct node *node = stop->node;

	if (wants_handback(stop))
		owner_open_folder(node);
	else if (owned_by_runner(node) && !stop->sweep->dry &&
	    !stop->sweep->outside && wants_sharing(node))
		owner_share(node);
}
