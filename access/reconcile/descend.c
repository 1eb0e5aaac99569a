#include <errno.h>

#include "access/reconcile/descend.h"
#include "access/reconcile/skip_unchanged.h"
#include "access/walk/walk.h"

/*
 * A folder that you have closed to yourself may still hold entries of ours, or
 * guarded files that your tools can reach by name. This says whether to open
 * it.
 */
typedef bool worth_fn(const struct visit *);

static void
start_watching(struct visit *visit)
{
	struct pass *pass = visit->pass;

	if (pass->watch == NULL || visit->ruling.grant == NULL ||
	    visit->ruling.access == ACCESS_DENY)
		return;
	pthread_mutex_lock(&pass->mutex);

	const enum watched watched = pass->watch(visit->node, pass->context);

	pthread_mutex_unlock(&pass->mutex);
	visit->unwatched = watched == WATCH_FAILED;
	if (watched == WATCH_FAILED && errno == ENOSPC &&
	    pass->guards->in_session && visit->inherit == ACCESS_READ)
		guards_fail(pass->guards,
		    format("%s cannot be watched for guarded files; %s",
			visit->node->path, watch_advice()));
	if (watched == WATCH_NEW)
		visit->levels = ALL_LEVELS;
}

static bool
is_searchable(const struct visit *visit)
{
	return (visit->node->st.st_mode & S_IXUSR) != 0;
}

static bool
may_hold_entries(const struct visit *visit)
{
	return visit->taken ||
	    (visit->rights != NULL &&
		(rights_entry(visit->rights) != ACCESS_NONE ||
		    rights_inherit(visit->rights) != ACCESS_NONE));
}

static bool
may_hide_guarded(const struct visit *visit)
{
	return visit->taken ||
	    (is_searchable(visit) && visit->pass->guards->in_session &&
		may_hold_entries(visit));
}

static bool
is_open_without_account(const struct visit *visit)
{
	return is_searchable(visit) && visit->ruling.access == ACCESS_WRITE;
}

/* Calls `walk' with the folder open to you, and closes it again. */
static int
walk_opened(struct visit *visit, int (*walk)(struct visit *))
{
	struct node *node = visit->node;
	const mode_t mode = node->st.st_mode;

	if (!owned_by_you(node) || handle_chmod(node->fd, mode | S_IRWXU) == -1)
		return -1;
	node->st.st_mode |= S_IRWXU;

	const int walked = walk(visit);

	if (walked == -1 && walk_has_failed(errno))
		pass_fail(visit->pass, node->path);
	node->st.st_mode = mode;
	if (handle_chmod(node->fd, mode) == -1)
		pass_fail(visit->pass, node->path);
	return walked;
}

/* This sets off no automount, so it suits folders that are not granted. */
static int
walk_plainly(struct visit *visit)
{
	return walk_children(visit->node,
	    &(struct visitor){ .visit = reconcile_node, .context = visit });
}

/* No ACL keeps a session with no account from writing there later. */
static int
watch_and_walk(struct visit *visit)
{
	start_watching(visit);
	return walk_plainly(visit);
}

struct descent {
	int (*walk)(struct visit *);
	worth_fn *is_worth_opening;
	int (*walk_closed)(struct visit *);
};

static void
descend_by(struct visit *visit, struct descent how)
{
	struct pass *pass = visit->pass;

	if (!is_folder(visit->node))
		return;
	/* One that came from outside brings old files that have no entry. */
	visit->known &= visit->rights != NULL &&
	    rights_entry(visit->rights) == ACCESS_WRITE;
	start_watching(visit);
	if (visit->levels == 0 || how.walk(visit) == 0 || errno == ENOENT)
		return;
	if (walk_has_failed(errno))
		pass_fail(pass, visit->node->path);
	else if (!how.is_worth_opening(visit) ||
	    walk_opened(visit, how.walk_closed) == -1)
		pass_note(pass, &pass->closed, visit->node->path);
}

void
descend(struct visit *visit)
{
	descend_by(visit,
	    (struct descent){ skip_unchanged, may_hide_guarded, walk_plainly });
}

void
descend_handing_back(struct visit *visit)
{
	descend_by(visit,
	    (struct descent){
		skip_and_hand_back, may_hold_entries, walk_plainly });
}

void
descend_ancestor(struct visit *visit)
{
	descend_by(visit,
	    (struct descent){ walk_plainly, may_hide_guarded, walk_plainly });
}

void
descend_for_strays(struct visit *visit)
{
	descend_by(visit,
	    (struct descent){ walk_plainly, may_hold_entries, walk_plainly });
}

void
descend_without_account(struct visit *visit)
{
	descend_by(visit,
	    (struct descent){
		skip_unchanged, is_open_without_account, watch_and_walk });
}

void
leave_grants_alone(struct visit *visit)
{
	const struct node *node = visit->node;

	visit->done = visit->ruling.grant != NULL;
	if (!visit->above->passing && visit->ruling.access == ACCESS_NONE &&
	    node->st.st_dev != node->parent->st.st_dev)
		visit->levels = 0;
}

static int
walk_goals(struct visit *visit)
{
	visit_goals(visit);
	return 0;
}

void
force_way_to_goals(struct visit *visit)
{
	const bool closed = is_folder(visit->node) && !is_searchable(visit);

	if (closed)
		read_rights(visit);
	if (!closed || !may_hold_entries(visit) ||
	    walk_opened(visit, walk_goals) == -1)
		visit_goals(visit);
}
