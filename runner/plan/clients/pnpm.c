#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "runner/plan/clients/pnpm.h"
#include "runner/plan/expose.h"

#define OWN_STORE ".pnpm-store"
#define RECORD_MAX ((size_t)16 << 20)

/* The device of a path, or of the nearest folder above it that exists. */
static dev_t
device_of(const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	struct stat st;

	if (stat(path, &st) == 0)
		return st.st_dev;
	return equal(parent, path) ? 0 : device_of(parent);
}

/* The highest folder above the project in which you could link to its files. */
static char *
top_of_disk(const char *project)
{
	const dev_t device = device_of(project);

	for (const char *slash = project; slash != NULL;
	     slash = strchr(slash + 1, '/')) {
		AUTO_FREE char *folder = xstrndup(
		    project, slash > project ? (size_t)(slash - project) : 1);

		if (device_of(folder) == device && access(folder, W_OK) == 0)
			return xstrdup(folder);
	}
	return NULL;
}

static char *
store_in_home(void)
{
	if (env("PNPM_HOME") != NULL)
		return path_join(env("PNPM_HOME"), "store");
	if (env("XDG_DATA_HOME") != NULL)
		return path_join(env("XDG_DATA_HOME"), "pnpm/store");
	return path_join(you()->home, ".local/share/pnpm/store");
}

/* A session can write this record, so it only picks one of two known paths. */
static bool
is_recorded(const char *project, const char *store)
{
	AUTO_FREE char *path = path_join(project, "node_modules/.modules.yaml");
	AUTO_FREE char *text = read_beneath(AT_FDCWD, path, RECORD_MAX, NULL);

	return text != NULL && strstr(text, store) != NULL;
}

/* pnpm keeps a store on each disk, unless it has failed to make one. */
static char *
default_store(const char *project)
{
	AUTO_FREE char *store = store_in_home();
	AUTO_FREE char *top = device_of(store) != device_of(project) &&
		!is_recorded(project, store)
	    ? top_of_disk(project)
	    : NULL;

	return top != NULL ? path_join(top, OWN_STORE) : xstrdup(store);
}

static char *
your_store(const char *project, const char *named)
{
	for (const char *const *name =
		 WORDS("NPM_CONFIG_STORE_DIR", "npm_config_store_dir",
		     "PNPM_CONFIG_STORE_DIR", "pnpm_config_store_dir");
	     *name != NULL; name++)
		if (env(*name) != NULL)
			named = env(*name);

	AUTO_FREE char *store =
	    named != NULL ? expand_home(named) : default_store(project);

	return *store == '/' ? path_tidy(store) : xstrdup(store);
}

static bool
is_used(const struct plan *plan, const char *store)
{
	const char *path = request_getenv(&plan->request, "PATH");
	AUTO_FREE char *lock = path_join(plan->project, "pnpm-lock.yaml");
	AUTO_FREE char *program = find_program("pnpm", path);

	return program != NULL || exists(store) || exists(lock);
}

static bool
is_free(const struct plan *plan, const char *path)
{
	const struct steps *view = &plan->request.view;

	for (size_t i = 0; i < view->count; i++)
		if (path_within(view->items[i].path, path))
			return false;
	return !plan_shows(plan, path);
}

void
plan_pnpm_store(struct plan *plan, const char *named, struct strings *rc)
{
	if (plan->project == NULL || !plan_mounts(plan))
		return;

	AUTO_FREE char *store = your_store(plan->project, named);
	AUTO_FREE char *own = plan_home_path(plan, OWN_STORE);

	if (!is_used(plan, store) || strpbrk(store, "\r\n") != NULL)
		return;
	/*
	 * It is a link because another session could swap the source of a
	 * mount. A relative path lies in the project, and needs neither.
	 */
	if (*store == '/' && is_free(plan, store)) {
		plan_home_step(plan, STORE_FOLDER, OWN_STORE, "");
		steps_add(&plan->request.view, VIEW_LINK, store, own);
	} else if (*store == '/' && !plan_holds(plan, store))
		return;
	/* pnpm reads the file up to version 10, and the variable since. */
	strings_addf(rc, "store-dir=%s\n", store);
	request_setenv(&plan->request, "pnpm_config_store_dir", store);
}
