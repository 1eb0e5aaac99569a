/* One walk of a sweep: down to its goals, and the steps at each node there. */
#include <errno.h>
#include <stdlib.h>

#include "access/skim.h"
#include "access/watch.h"
#include "base/path.h"
#include "base/say.h"

static void visit(struct node *, void *);

static void
start_watching(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;

	if (sweep->watch == NULL || stop->ruling.grant == NULL ||
	    stop->ruling.access == ACCESS_DENY)
		return;
	pthread_mutex_lock(&sweep->mutex);

	const enum watched watched = sweep->watch(stop->node, sweep->context);

	pthread_mutex_unlock(&sweep->mutex);
	stop->unwatched = watched == WATCH_FAILED;
	if (watched == WATCH_FAILED && errno == ENOSPC &&
	    sweep->guards->in_session && stop->inherit == ACCESS_READ)
		guards_fail(sweep->guards,
		    format("%s cannot be watched for guarded files; %s",
			stop->node->path, watch_advice()));
	if (watched == WATCH_NEW)
		stop->levels = ALL_LEVELS;
}

/*
 * A folder that you have closed to yourself may still hold entries of ours, or
 * guarded files that your tools can reach by name.
 */
static bool
is_worth_opening(const struct stop *stop)
{
	const struct sweep *sweep = stop->sweep;
	const bool reachable = (stop->node->st.st_mode & S_IXUSR) != 0;

	if (stop->taken)
		return true;
	if (sweep->judge->accountless)
		return reachable && stop->ruling.access == ACCESS_WRITE;
	return (sweep->hand_back || (reachable && sweep->guards->in_session)) &&
	    stop->rights != NULL &&
	    (rights_entry(stop->rights) != ACCESS_NONE ||
		rights_inherit(stop->rights) != ACCESS_NONE);
}

static bool
open_closed(const struct stop *stop)
{
	struct node *node = stop->node;

	if (!owned_by_you(node) || !is_worth_opening(stop) ||
	    handle_chmod(node->fd, node->st.st_mode | S_IRWXU) == -1)
		return false;
	node->st.st_mode |= S_IRWXU;
	return true;
}

static void
close_again(struct node *node, mode_t mode)
{
	node->st.st_mode = mode;
	if (handle_chmod(node->fd, mode) == -1)
		die_errno("%s", node->path);
}

static int
walk_closed(struct stop *stop)
{
	const mode_t mode = stop->node->st.st_mode;

	if (!open_closed(stop))
		return -1;
	/* No ACL keeps such a session from writing there later. */
	if (stop->sweep->judge->accountless)
		start_watching(stop);

	const int walked = walk_children(
	    stop->node, &(struct visitor){ .visit = visit, .context = stop });

	close_again(stop->node, mode);
	return walked;
}

/* On revoke, its mode may be all that keeps a secret inside from the runner. */
static bool
is_closing(const struct stop *stop)
{
	const mode_t own = S_IRUSR | S_IXUSR;

	return stop->ruling.access == ACCESS_DENY ||
	    (stop->ruling.access == ACCESS_NONE &&
		(stop->node->st.st_mode & (own | S_IXOTH)) == own);
}

/* A denied folder closes first; a granted one opens last. */
static void
enter(struct stop *stop)
{
	size_t spared;

	start_watching(stop);
	if (stop->levels == 0)
		return;
	if (is_closing(stop) && owned_by_you(stop->node) && !stop->sweep->dry) {
		settle_rights(stop, false);
		if (node_reopen(stop->node) == -1)
			return;
		read_rights(stop);
	}

	if (skim_children(stop, visit, &spared) == -1 && errno != ENOENT &&
	    walk_closed(stop) == -1)
		sweep_note(stop->sweep, &stop->sweep->closed, stop->node->path);
	stop->sweep->tallies[SKIMMED] += spared;
	sweep_tick(stop->sweep, spared);
}

static bool
is_left_alone(const struct stop *stop)
{
	const struct node *node = stop->node;

	return stop->sweep->outside &&
	    (stop->ruling.grant != NULL ||
		(!stop->above->passing && stop->ruling.access == ACCESS_NONE &&
		    node->st.st_dev != node->parent->st.st_dev));
}

/*
 * Every file has to be read for this. So a survey trusts what the last launch
 * found, and an exit leaves what the session made to the next launch.
 */
static void
look_inside(struct stop *stop)
{
	const struct sweep *sweep = stop->sweep;
	const bool is_open =
	    stop->rights != NULL && rights_entry(stop->rights) == ACCESS_WRITE;

	judge_content(&stop->ruling, stop->node, stop->rights,
	    is_open &&
		(sweep->dry || (sweep->hand_back && !sweep->for_session)));
}

static void
settle(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;

	sweep_tick(sweep, 1);
	if (is_left_alone(stop))
		return;
	settle_hold(stop);
	if (settle_too_deep(stop))
		return;
	read_rights(stop);
	look_inside(stop);
	if ((stop->guard = settle_guard(stop)) >= GUARD_WAITING) {
		settle_observe(stop, RIGHTS_WAITING);
		settle_notes(stop);
		return;
	}
	stop->inherit = settle_first_inherit(stop);
	/* One that came from outside brings old files that have no entry. */
	stop->known = stop->above->known && stop->rights != NULL &&
	    rights_entry(stop->rights) == ACCESS_WRITE;
	settle_owner(stop);
	made_return(stop);
	settle_new_key(stop);
	settle_sharing(stop);
	if (is_folder(stop->node))
		enter(stop);
	else if (stop->taken && !stop->above->taking)
		look_inside(stop);
	settle_rights(stop, stop->levels == 0);
	settle_notes(stop);
}

void
visit_goals(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *folder = stop->node;

	while (*sweep->goals != NULL &&
	    (folder == NULL || path_below(*sweep->goals, folder->path))) {
		const char *const *goal = sweep->goals;

		if (!walk_towards(folder, *goal, visit, stop) &&
		    errno == EACCES && folder != NULL)
			sweep_note(sweep, &sweep->closed, folder->path);
		if (sweep->goals == goal)
			sweep->goals++;
	}
}

/* A later round has to get wherever the first has handed files back. */
static void
pass_through(struct stop *stop)
{
	const mode_t mode = stop->node->st.st_mode;
	const bool closed = stop->sweep->hand_back && is_folder(stop->node) &&
	    (mode & S_IXUSR) == 0;

	if (closed)
		read_rights(stop);

	const bool opened = closed && open_closed(stop);

	visit_goals(stop);
	if (opened)
		close_again(stop->node, mode);
}

static void
visit(struct node *node, void *context)
{
	struct stop *above = context;
	struct stop stop = {
		.sweep = above->sweep,
		.above = above,
		.levels = above->levels,
		.node = node,
		.ruling = judge_node(above->sweep->judge, &above->ruling, node),
		.inherit = ACCESS_WRITE,
	};

	settle_reach(&stop);
	if (!above->passing && stop.levels != ALL_LEVELS)
		stop.levels--;
	if (above->passing && !equal(node->path, *stop.sweep->goals)) {
		stop.passing = true;
		stop.known = above->known;
		settle_guard_passing(&stop);
		pass_through(&stop);
		settle_inherit(&stop);
	} else
		settle(&stop);
	free(stop.rights);
}
