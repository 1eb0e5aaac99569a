#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/plan/home_links.h"
#include "runner/plan/plan.h"

/* Whether the launcher puts anything at, above or below the path. */
static bool
is_taken(const struct plan *plan, const char *path)
{
	const struct request *request = &plan->request;

	for (size_t i = 0; i < request->store.count; i++) {
		const struct step *step = &request->store.items[i];

		if (path_within(step->path, path) ||
		    (step->kind != STORE_FOLDER &&
			path_within(path, step->path)))
			return true;
	}
	for (size_t i = 0; i < request->links.count; i++)
		if (path_within(path, request->links.items[i].path))
			return true;
	return false;
}

/*
 * A folder in which the launcher puts files too, such as ~/.config, gets a link
 * for each entry.
 */
static void
link_entries(struct plan *plan, const char *path, const char *real)
{
	AUTO_CLOSE int folder = open(real, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };

	if (folder != -1 && list_folder(folder, &names) == -1)
		die_errno("%s", real);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *link = path_join(path, names.items[i]);
		AUTO_FREE char *target = path_join(real, names.items[i]);

		if (!is_taken(plan, link) && !equal(target, you()->config))
			steps_add(&plan->request.links, 0, link, target);
	}
}

void
plan_home_link(struct plan *plan, const char *named, const char *real)
{
	AUTO_FREE char *tidy = path_tidy(named);
	const char *name = path_within(tidy, you()->home);

	if (name == NULL || *name != '.')
		return;

	AUTO_FREE char *path = path_join(plan->home, name);

	if (is_taken(plan, path))
		link_entries(plan, path, real);
	else
		steps_add(&plan->request.links, 0, path, real);
}

/* The list lies beside the home, out of the session's reach. */
void
plan_home_links(struct plan *plan)
{
	AUTO_FREE char *list = format("%s/%s.links", plan->store, plan->home);

	request_set(&plan->request, SET_LINK_LIST, list);
}
