#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "runner/plan/plan.h"

bool
plan_mounts(const struct plan *plan)
{
	return HAS_NAMESPACES && plan->walls.confinement;
}

char *
plan_scratch_file(struct plan *plan, const char *name, const char *text)
{
	char *path = path_join(plan->request.settings[SET_SCRATCH], name);

	/* A data step with no text means a hidden file. */
	steps_add(&plan->request.view, VIEW_DATA, path, *text ? text : "\n");
	return path;
}

const struct step *
plan_step_at(const struct plan *plan, const char *path)
{
	const struct step *nearest = NULL;

	for (size_t i = 0; i < plan->request.view.count; i++) {
		const struct step *step = &plan->request.view.items[i];

		if (path_within(path, step->path) &&
		    (nearest == NULL || path_within(step->path, nearest->path)))
			nearest = step;
	}
	return nearest;
}

bool
plan_shows(const struct plan *plan, const char *path)
{
	const struct step *nearest = plan_step_at(plan, path);

	return nearest != NULL && nearest->kind != VIEW_EMPTY &&
	    nearest->kind != VIEW_SCRATCH;
}

void
plan_show(struct plan *plan, const char *path)
{
	AUTO_FREE char *real = *path == '/' ? realpath(path, NULL) : NULL;

	if (real == NULL)
		return;
	strings_add_once(&plan->tools, real);
	if (!plan_shows(plan, real))
		steps_add(&plan->request.view, VIEW_READ, real, NULL);
	if (!plan_shows(plan, path) && strstr(path, "/..") == NULL &&
	    !ends_with(path, "/"))
		steps_add(&plan->request.view, VIEW_LINK, path, real);
}

bool
plan_holds(const struct plan *plan, const char *path)
{
	return path_within_any(path, strings_words(&plan->trees));
}

void
plan_uncover(struct plan *plan, enum view_kind kind, const char *folder)
{
	struct steps *view = &plan->request.view;
	size_t kept = 0;

	for (size_t i = 0; i < view->count; i++) {
		struct step *step = &view->items[i];

		if (step->kind == kind && path_below(step->path, folder)) {
			free(step->path);
			free(step->value);
		} else
			view->items[kept++] = *step;
	}
	view->count = kept;
}

bool
plan_make_empty(struct plan *plan, const char *path)
{
	struct steps *view = &plan->request.view;
	bool found = false;

	for (size_t i = 0; i < view->count; i++)
		if (equal(view->items[i].path, path)) {
			view->items[i].kind = VIEW_EMPTY;
			found = true;
		}
	return found;
}

void
plan_tree(struct plan *plan, const char *path, bool writable)
{
	strings_add_once(&plan->trees, path);
	steps_add(
	    &plan->request.view, writable ? VIEW_WRITE : VIEW_READ, path, NULL);
}

char *
plan_home_path(const struct plan *plan, const char *name)
{
	AUTO_FREE char *home = path_join(plan->store, plan->home);

	return path_join(home, name);
}

void
plan_home_step(struct plan *plan, enum store_kind kind, const char *name,
    const char *value)
{
	AUTO_FREE char *path = path_join(plan->home, name);

	steps_add(&plan->request.store, kind, path, value);
}

void
plan_home_file(struct plan *plan, const char *name, const char *text)
{
	plan_home_step(plan, STORE_FILE, name, text);
}
