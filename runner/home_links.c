#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/home_links.h"
#include "runner/plan.h"

/* For what the session's home had of its own, while a link takes its place. */
#define KEPT_SUFFIX ".kept"
#define LIST_MAX ((size_t)16 << 20)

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

/* A folder that is needed for both, as ~/.config is, gets a link per entry. */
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
	const char *in_home = path_within(named, you()->home);
	AUTO_STRINGS struct strings names = { 0 };

	if (in_home == NULL || *in_home != '.')
		return;
	strings_split(&names, in_home, "/");
	if (strings_has(&names, ".") || strings_has(&names, ".."))
		return;

	AUTO_FREE char *name = strings_join(&names, "/");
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

static int
open_store(const struct request *request)
{
	const int store = open(
	    request->settings[SET_STORE], O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (store == -1)
		die_errno("%s", request->settings[SET_STORE]);
	return store;
}

/* The session may have done anything there. What cannot be undone stays. */
static void
remove_link(int store, const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int folder = open_beneath(store, parent, O_HANDLE);
	const char *name = path_name(path);
	AUTO_FREE char *kept = format("%s" KEPT_SUFFIX, name);
	AUTO_FREE char *target = read_link(folder, name);

	if (target != NULL && unlinkat(folder, name, 0) == 0)
		renameat(folder, kept, folder, name);
}

void
home_links_clear(const struct request *request)
{
	AUTO_CLOSE int list =
	    open(request->settings[SET_LINK_LIST], O_RDWR | O_CLOEXEC);
	size_t length;

	if (list == -1 || flock(list, LOCK_EX | LOCK_NB) == -1)
		return;

	AUTO_CLOSE int store = open_store(request);
	AUTO_FREE char *paths = read_fd(list, LIST_MAX, &length);

	if (paths == NULL)
		die_errno("%s", request->settings[SET_LINK_LIST]);
	for (size_t at = 0; at < length; at += strlen(paths + at) + 1)
		remove_link(store, paths + at);
	if (ftruncate(list, 0) == -1)
		die_errno("%s", request->settings[SET_LINK_LIST]);
}

static int
make_link(int store, const struct step *link)
{
	AUTO_FREE char *parent = path_parent(link->path);
	AUTO_CLOSE int folder = make_beneath(store, parent, S_IRWXU);
	const char *name = path_name(link->path);
	AUTO_FREE char *kept = format("%s" KEPT_SUFFIX, name);

	if (folder == -1)
		return -1;

	AUTO_FREE char *present = read_link(folder, name);

	if (present != NULL && equal(present, link->value))
		return 0;
	if (renameat(folder, name, folder, kept) == -1 && errno != ENOENT)
		return -1;
	return symlinkat(link->value, folder, name);
}

void
home_links_make(const struct request *request)
{
	const char *name = request->settings[SET_LINK_LIST];

	if (request->links.count == 0)
		return;

	AUTO_CLOSE int store = open_store(request);
	const int list = open(
	    name, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (list == -1 || flock(list, LOCK_SH) == -1)
		die_errno("%s", name);
	for (size_t i = 0; i < request->links.count; i++) {
		const struct step *link = &request->links.items[i];

		if (write_all(list, link->path, strlen(link->path) + 1) == -1)
			die_errno("%s", name);
		if (make_link(store, link) == -1)
			warning_errno("the session has %s under that name only",
			    link->value);
	}
}
