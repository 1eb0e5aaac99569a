#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "access/grants/ancestors.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "access/walk/walk.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"

struct way {
	const char *path;
	struct strings *ancestors;
	char *blocker;
	int error; /* if the way could not be followed to its end */
};

static void
follow(struct node *node, void *context)
{
	struct way *way = context;

	if (equal(node->path, way->path))
		return;
	if (is_managed_ancestor(node))
		strings_add_once(way->ancestors, node->path);
	else if (way->blocker == NULL && !owned_by_you(node)) {
		AUTO_FREE struct rights *rights =
		    rights_read(node->fd, &node->st);

		if (((rights != NULL ? rights_effective(rights)
				     : (int)node->st.st_mode) &
			X_OK) == 0)
			way->blocker = xstrdup(node->path);
	}
	if (!walk_towards(node, way->path, follow, way) &&
	    walk_has_failed(errno))
		way->error = errno;
}

/* Gives the blocker. errno is 0 afterwards, unless the list is incomplete. */
static char *
survey(const char *path, struct strings *ancestors)
{
	struct way way = { path, ancestors, NULL, 0 };

	errno = walk_towards(NULL, path, follow, &way) ? way.error : errno;
	return way.blocker;
}

static void
add_ancestors(struct pass *pass, const char *path, struct strings *ancestors)
{
	AUTO_FREE char *blocker = survey(path, ancestors);

	if (errno != 0)
		pass_fail(pass, path);
}

char *
ancestors_blocker(const char *path)
{
	AUTO_STRINGS struct strings ancestors = { 0 };

	return survey(path, &ancestors);
}

char *
ancestors_top(const char *path)
{
	AUTO_STRINGS struct strings ancestors = { 0 };

	free(survey(path, &ancestors));
	return ancestors.count > 0 ? xstrdup(ancestors.items[0]) : NULL;
}

bool
ancestors_cover(const char *path)
{
	AUTO_FREE char *child = path_join(path, "x");
	AUTO_FREE char *top = ancestors_top(child);

	return top != NULL;
}

/*
 * The deepest comes first, so that the runner can pass through a folder only
 * after its other children have been denied.
 */
void
ancestors_reconcile(struct pass *pass, const char *former)
{
	const struct record *record = &pass->judge->record;
	AUTO_STRINGS struct strings ancestors = { 0 };

	if (former != NULL)
		add_ancestors(pass, former, &ancestors);
	for (size_t i = 0; i < record->count; i++)
		add_ancestors(pass, record->grants[i].path, &ancestors);
	for (size_t i = 0; i < record->session_grants.count; i++)
		add_ancestors(pass, record->session_grants.items[i].grant.path,
		    &ancestors);
	strings_sort(&ancestors);
	for (size_t i = ancestors.count; i > 0; i--)
		reconcile_tree(pass, ancestors.items[i - 1], 1);
}

bool
ancestors_update(struct judge *judge, const char *former)
{
	AUTO_CLOSE int lock = state_lock("gates");
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&ancestors_job, judge, &guards);

	judge_update(judge);
	ancestors_reconcile(&pass, former);
	return report_failures(&pass) ||
	    say_error(
		"the folders above the project are not closed to the runner; free some space and try again");
}

bool
ancestors_close(struct judge *judge, const char *former)
{
	AUTO_CLOSE int lock = state_lock("gates");
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&ancestors_job, judge, &guards);
	AUTO_STRINGS struct strings ancestors = { 0 };
	struct ruling ruling;

	judge_update(judge);
	add_ancestors(&pass, former, &ancestors);
	for (size_t i = 0; i < ancestors.count; i++)
		if (judge_path(judge, ancestors.items[i], &ruling) &&
		    ruling.access < ACCESS_TRAVERSE)
			reconcile_tree(&pass, ancestors.items[i], 0);
	return report_failures(&pass);
}
