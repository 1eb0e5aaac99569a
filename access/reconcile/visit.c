#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "access/reconcile/visit.h"
#include "access/walk/walk.h"
#include "base/path.h"

#define EXAMPLES_MAX 3

void
visit_count(const struct visit *visit, enum tally tally, int error)
{
	struct pass *pass = visit->pass;

	if (pass->tallies[tally]++ >= EXAMPLES_MAX)
		return;

	AUTO_FREE char *example = error == 0
	    ? xstrdup(visit->node->path)
	    : format("%s (%s)", visit->node->path, strerror(error));

	pass_note(pass, &pass->examples[tally], example);
}

void
visit_report(const struct visit *visit, enum outcome outcome)
{
	struct pass *pass = visit->pass;

	if (pass->observe == NULL)
		return;
	pthread_mutex_lock(&pass->mutex);
	pass->observe(&(struct result){ visit->node, &visit->ruling,
			  visit->rights, visit->guard, outcome,
			  visit->taken || owned_by_runner(visit->node) },
	    pass->context);
	pthread_mutex_unlock(&pass->mutex);
}

void
read_rights(struct visit *visit)
{
	const struct node *node = visit->node;

	free_pointer(&visit->rights);
	visit->rights = NULL;
	if (S_ISLNK(node->st.st_mode) || visit->pass->judge->accountless)
		return;
	/* On macOS a held file has no handle. We never write to these rights.
	 */
	visit->rights =
	    node->fd == -1 && S_ISREG(node->st.st_mode) && owned_by_runner(node)
	    ? rights_read_at(node->parent->fd, node->name)
	    : rights_read(node->fd, &node->st);
}

bool
is_denied(const struct visit *visit)
{
	return visit->ruling.access == ACCESS_DENY &&
	    visit->ruling.reason != BY_SIBLING_DENY;
}

bool
named_for_session(const struct visit *visit)
{
	return session_grants_at(&visit->pass->judge->record.session_grants,
		   visit->node->path) != NULL;
}

/* The walker cannot go into it, which counts as a failure. */
static bool
is_too_deep(const struct visit *visit)
{
	struct pass *pass = visit->pass;

	if (visit->node->depth < DEPTH_MAX || !is_folder(visit->node))
		return false;

	AUTO_FREE char *example = format(
	    "%.200s... (folders are nested more than %d deep; remove them)",
	    visit->node->path, DEPTH_MAX);

	pass_note(pass, &pass->closed, visit->node->path);
	if (pass->tallies[FAILED]++ < EXAMPLES_MAX)
		pass_note(pass, &pass->examples[FAILED], example);
	return true;
}

void
reconcile_node(struct node *node, void *context)
{
	struct visit *above = context;
	struct pass *pass = above->pass;
	struct visit visit = { .pass = pass,
		.above = above,
		.node = node,
		.levels = above->levels,
		.passing = above->passing && !equal(node->path, *pass->goals),
		.ruling = judge_node(pass->judge, &above->ruling, node),
		.known = above->known,
		.reachable = above->reachable,
		.inherit = ACCESS_WRITE };
	step_fn *const *step =
	    visit.passing ? pass->job->on_the_way : pass->job->at_a_node;

	if (!above->passing && visit.levels != ALL_LEVELS)
		visit.levels--;
	if (!visit.passing) {
		pass_tick(pass, 1);
		visit.done = is_too_deep(&visit);
	}
	for (; *step != NULL && !visit.done && !pass->failed; step++)
		(*step)(&visit);
	free(visit.rights);
}

void
visit_goals(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *folder = visit->node;

	while (*pass->goals != NULL &&
	    (folder == NULL || path_below(*pass->goals, folder->path))) {
		const char *const *goal = pass->goals;

		if (!walk_towards(folder, *goal, reconcile_node, visit)) {
			if (walk_has_failed(errno))
				pass_fail(pass, *goal);
			else if (errno == EACCES && folder != NULL)
				pass_note(pass, &pass->closed, folder->path);
		}
		if (pass->goals == goal)
			pass->goals++;
	}
}
