/* A sweep at a node that your tools might run. */
#include "access/settle.h"
#include "base/path.h"

static bool
is_writable_grant(const struct ruling *ruling)
{
	return ruling->grant != NULL && ruling->grant->kind == GRANT_WRITE;
}

static struct suspect
suspect_at(const struct stop *stop)
{
	const struct grant *grant = stop->ruling.grant;

	return (struct suspect){ stop->node, stop->rights, stop->sweep->judge,
		grant != NULL ? grant->path : stop->sweep->root,
		stop->above->guard, stop->ruling.access };
}

static bool
wants_guarding(const struct stop *stop)
{
	const struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;

	if (sweep->dry && owned_by_runner(node))
		return false;
	if (is_writable_grant(&stop->ruling))
		return !equal(stop->ruling.grant->path, node->path) ||
		    !is_folder(node) || node_is(node, ".git");
	/* A hand-back makes your tools trust a file, even on revoke. */
	return sweep->hand_back &&
	    (owned_by_runner(node) ||
		(!sweep->outside && stop->ruling.grant == NULL &&
		    path_below(node->path, sweep->root)));
}

enum guard
settle_guard(const struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct suspect suspect = suspect_at(stop);
	AUTO_STRINGS struct strings leads = { 0 };
	AUTO_STRINGS struct strings moved = { 0 };

	if (!wants_guarding(stop))
		return GUARD_NONE;

	const enum guard found =
	    guard_node(sweep->guards, &suspect, &leads, &moved);

	pthread_mutex_lock(&sweep->mutex);
	for (size_t i = 0; i < leads.count; i++)
		strings_add_all(
		    &sweep->leads, WORDS(leads.items[i], suspect.project));
	if (sweep->hand_back && !is_folder(stop->node) &&
	    node_is(stop->node, ".git"))
		strings_add_all(&sweep->checkouts,
		    WORDS(stop->node->parent->path, suspect.project));
	pthread_mutex_unlock(&sweep->mutex);
	for (size_t i = 0; i < moved.count; i++)
		sweep_note(sweep, &sweep->again, moved.items[i]);
	if (found != GUARD_EMPTY)
		return found;
	sweep_note(sweep, &sweep->later, stop->node->path);
	return GUARD_NONE;
}

void
settle_guard_passing(struct stop *stop)
{
	const struct suspect suspect = suspect_at(stop);

	if (is_writable_grant(&stop->ruling) &&
	    !equal(stop->ruling.grant->path, stop->node->path))
		stop->guard = guard_passing(stop->sweep->guards, &suspect);
}

bool
is_guarded(const struct stop *stop)
{
	const struct suspect suspect = suspect_at(stop);

	return guard_covers(stop->sweep->guards, &suspect);
}
