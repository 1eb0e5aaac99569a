#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/plan/expose.h"
#include "runner/plan/network/files.h"

#define FILE_MAX ((size_t)4 << 20)

char *
read_yours(
    const struct plan *plan, const char *given, char **text, size_t *length)
{
	AUTO_FREE char *path =
	    path_from(plan->request.settings[SET_FOLDER], given);
	AUTO_TRAIL struct trail trail = { 0 };

	*text = NULL;
	if (!trail_follow(&trail, plan, path))
		return format("%s: %s", given, strerror(errno));
	if (trail.strayed || project_holding(plan, trail.real) != NULL)
		return format("%s: a session could change it; keep it outside "
			      "your projects",
		    given);
	*text = read_beneath(AT_FDCWD, trail.real, FILE_MAX, length);
	return *text == NULL ? format("%s: %s", given, strerror(errno)) : NULL;
}

char *
read_if_there(const struct plan *plan, const char *path)
{
	struct stat st;
	char *text = NULL;
	AUTO_FREE char *fault = stat(path, &st) == -1 && errno == ENOENT
	    ? NULL
	    : read_yours(plan, path, &text, NULL);

	if (fault != NULL)
		warning("left out %s", fault);
	return text;
}

void
files_in(const char *folder, struct strings *paths)
{
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (folder_names(folder, &names) == -1 && errno != ENOENT)
		warning_errno("%s", folder);
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(folder, names.items[i]);

		if (stat(path, &st) == 0 && S_ISREG(st.st_mode))
			strings_add(paths, path);
	}
}

void
give_file(
    struct plan *plan, const char *variable, const char *name, const char *text)
{
	AUTO_FREE char *stored = path_join(GIVEN_FOLDER, name);
	AUTO_FREE char *path = plan->request.settings[SET_SCRATCH] != NULL
	    ? plan_scratch_file(plan, name, text)
	    : path_join(plan->store, stored);

	if (plan_mounts(plan))
		steps_add(&plan->request.view, VIEW_DATA, path, text);
	else if (!plan->walls.confinement)
		steps_add(&plan->request.store, STORE_SECRET, stored, text);
	request_setenv(&plan->request, variable, path);
}

/*
 * The file is mounted elsewhere and linked from the home, since another session
 * could swap a mount point in the home for a link.
 */
void
give_home_file(struct plan *plan, const char *name, const char *text)
{
	struct steps *links = &plan->request.links;
	AUTO_FREE char *folder = path_parent(name);
	AUTO_FREE char *link = path_join(plan->home, folder);
	AUTO_FREE char *target =
	    format("%s/" GIVEN_FOLDER "/%s", plan->store, folder);
	AUTO_FREE char *path = path_join(target, path_name(name));

	if (!plan_mounts(plan)) {
		plan_home_step(plan, STORE_SECRET, name, text);
		return;
	}
	if (links->count == 0 ||
	    !equal(links->items[links->count - 1].path, link))
		steps_add(links, 0, link, target);
	steps_add(&plan->request.view, VIEW_DATA, path, text);
}
