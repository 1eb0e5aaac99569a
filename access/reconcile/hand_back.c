#include <errno.h>
#include <fcntl.h>

#include "access/ownership/denied_copy.h"
#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "access/reconcile/guarding.h"
#include "access/reconcile/hand_back.h"
#include "access/reconcile/made.h"
#include "base/file.h"
#include "policy/held.h"

static int
take_in_place(struct node *node)
{
	if (ownership_take(node) == -1)
		return -1;
	return node->fd != -1 ? fstat(node->fd, &node->st) : node_reopen(node);
}

static int
copy_denied(const struct visit *visit, bool stands_in)
{
	struct pass *pass = visit->pass;

	pthread_mutex_lock(&pass->mutex);

	const int result = denied_copy(pass->copies, visit->node, stands_in);

	pthread_mutex_unlock(&pass->mutex);
	return result;
}

/* A running session may have a denied file open, so you get a copy of that. */
static int
take(struct visit *visit)
{
	struct node *node = visit->node;
	const bool secret = is_denied(visit) && S_ISREG(node->st.st_mode);
	const bool stands_in = secret && made_keep(visit);
	const struct timespec written = node->st.st_mtim;

	if (((!visit->pass->alone && secret) || take_in_place(node) == -1) &&
	    (!secret || copy_denied(visit, stands_in) == -1))
		return -1;
	/* You may have written to it the moment that it became yours. */
	visit->made &= !is_later(node->st.st_mtim, written);
	return 0;
}

/* Its other name is a guarded one, which would be opened with it. */
static bool
is_held_elsewhere(const struct visit *visit)
{
	if (visit->node->st.st_nlink == 1 || is_folder(visit->node) ||
	    visit->rights == NULL || !rights_held(visit->rights))
		return false;

	AUTO_HELD_LIST struct held_list list = held_list(WORDS("/"));
	struct stat st;

	for (size_t i = 0; i < list.count; i++)
		if (lstat(list.items[i].path, &st) == 0 &&
		    same_file(&st, &visit->node->st))
			return true;
	return false;
}

static void
take_or_leave(struct visit *visit, bool wanted)
{
	struct pass *pass = visit->pass;

	if (!owned_by_runner(visit->node) || is_held_elsewhere(visit))
		return;
	if (!wanted || (is_denied(visit) && made_stays(visit))) {
		pass->tallies[RUNNERS]++;
		return;
	}
	visit->taken = take(visit) == 0;
	visit->stuck = !visit->taken && errno != ENOENT;
	if (visit->stuck)
		visit_count(visit, RUNNERS, errno);
	pass->tallies[HANDED_BACK] += visit->taken;
	read_rights(visit);
}

void
take_if_denied(struct visit *visit)
{
	take_or_leave(visit, is_denied(visit));
}

void
hand_back(struct visit *visit)
{
	visit->taken = visit->above->taking && owned_by_you(visit->node);
	visit->pass->tallies[HANDED_BACK] += visit->taken;
	/* The session has made a key for its tests, and will want it again. */
	visit->made = visit->taken && visit->ruling.reason == BY_KEY &&
	    visit->pass->guards->in_session &&
	    is_named_as_test(visit->node, visit->ruling.grant);
	take_or_leave(visit, true);
}

static bool
is_closed_to_you(const struct visit *visit)
{
	const struct node *node = visit->node;

	return owned_by_runner(node) && visit->rights != NULL &&
	    (is_folder(node) || S_ISREG(node->st.st_mode)) &&
	    !rights_shared(visit->rights) && !is_held_elsewhere(visit);
}

void
open_if_stuck(struct visit *visit)
{
	if (visit->stuck && is_closed_to_you(visit))
		rpc_ask(MSG_OPEN, visit->node);
}

/* An empty file may be about to hold a key: see protect_new_key(). */
void
share(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;

	if (is_denied(visit) || (node->st.st_mode & (S_IRWXG | S_IRWXO)) == 0 ||
	    !is_closed_to_you(visit))
		return;
	if (pass->patient && !is_folder(node) && node->st.st_size == 0 &&
	    node_is_young(node))
		pass_note(pass, &pass->later, node->path);
	else
		rpc_ask(MSG_SHARE, node);
}

/* A change of mode goes by name here, so no session may be there to swap it. */
static void
reach_your_own(struct visit *visit)
{
	struct node *node = visit->node;
	const mode_t mode = node->st.st_mode & ALLPERMS;
	const int dir = node->parent->fd;

	if ((mode & S_IRUSR) != 0 ||
	    fchmodat(dir, node->name, mode | S_IRUSR, AT_SYMLINK_NOFOLLOW) ==
		-1)
		return;
	node_reopen(node);
	if (fchmodat(dir, node->name, mode, AT_SYMLINK_NOFOLLOW) == -1)
		pass_fail(visit->pass, node->path);
	node->st.st_mode &= ~(mode_t)S_IRUSR;
}

/* Reaching a file opens it to you, and under each of its names. */
static bool
must_stay_closed(struct visit *visit)
{
	if (!S_ISREG(visit->node->st.st_mode))
		return false;
	read_rights(visit);
	return is_guarded(visit) ||
	    (visit->rights != NULL && rights_held(visit->rights));
}

void
get_hold(struct visit *visit)
{
	struct node *node = visit->node;

	if (node->fd != -1 ||
	    !(is_folder(node) || S_ISREG(node->st.st_mode) ||
		S_ISLNK(node->st.st_mode)))
		return;
	if (owned_by_you(node) && visit->pass->alone)
		reach_your_own(visit);
	else if (owned_by_runner(node) && !must_stay_closed(visit) &&
	    rpc_reach(node) == 0)
		node_reopen(node);
}
