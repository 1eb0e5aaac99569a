#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "runner/plan/expose.h"
#include "runner/plan/toolchains/installs.h"
#include "runner/plan/toolchains/managers.h"
#include "runner/plan/variables.h"

struct install {
	const struct manager *manager;
	char *named; /* shims have this name written in them */
	char *root;  /* resolved */
	bool used;
};

static void
add_install(struct plan *plan, const struct manager *manager, const char *root)
{
	AUTO_FREE char *named = path_from(you()->home, root);
	AUTO_TRAIL struct trail trail = { 0 };

	if (access(named, F_OK) == -1 || !trail_follow(&trail, plan, named) ||
	    trail.strayed || path_within(you()->home, trail.real) ||
	    project_holding(plan, trail.real) != NULL)
		return;
	plan->installs = xreallocarray(
	    plan->installs, plan->install_count + 1, sizeof(struct install));
	plan->installs[plan->install_count++] = (struct install){ manager,
		xstrdup(named), xstrdup(trail.real), false };
}

void
installs_find(struct plan *plan)
{
	for (const struct manager *m = managers; m->roots != NULL; m++) {
		AUTO_STRINGS struct strings roots = { 0 };

		if (m->variable != NULL && env(m->variable) != NULL)
			strings_add(&roots, env(m->variable));
		strings_split(&roots, m->roots, " ");
		if (m->library != NULL)
			strings_add(&roots, m->library);
		for (size_t i = 0; i < roots.count; i++)
			add_install(plan, m, roots.items[i]);
	}
}

static void
pass_selectors(struct plan *plan, const char *pattern)
{
	for (char **variable = environ; *variable != NULL; variable++) {
		AUTO_FREE char *name = variable_name(*variable);

		if (fnmatch(pattern, name, 0) == 0)
			request_setenv(&plan->request, name, env(name));
	}
}

/* Covers the settings of a whole installation, which can hold a token. */
static void
blank(struct plan *plan, const char *folder, const char *pattern,
    const char *text)
{
	AUTO_STRINGS struct strings files = { 0 };

	find_below(&files, folder, pattern);
	for (size_t i = 0; i < files.count; i++) {
		AUTO_FREE char *real = realpath(files.items[i], NULL);

		if (real != NULL && plan_shows(plan, real))
			steps_add(&plan->request.view, VIEW_DATA, real, text);
	}
}

static void
use(struct plan *plan, struct install *install)
{
	const struct manager *manager = install->manager;
	AUTO_STRINGS struct strings patterns = { 0 };
	AUTO_STRINGS struct strings parts = { 0 };

	if (install->used || manager->parts == NULL)
		return;
	install->used = true;
	strings_split(&patterns, manager->parts, " ");
	for (size_t i = 0; i < patterns.count; i++)
		find_below(&parts, install->named, patterns.items[i]);
	for (size_t i = 0; i < parts.count; i++)
		expose_readonly(plan, parts.items[i]);
	for (const char *const *at = WORDS("versions/*/etc/npmrc",
		 "installs/node*/*/etc/npmrc", "tools/image/node/*/etc/npmrc");
	     *at != NULL; at++)
		blank(plan, install->root, *at, "");
	if (manager->exported &&
	    request_getenv(&plan->request, manager->variable) == NULL)
		request_setenv(
		    &plan->request, manager->variable, install->root);
	if (manager->selectors != NULL)
		pass_selectors(plan, manager->selectors);
}

/* The front of a relative path that matches one of the globs, or NULL. */
static char *
matching_front(const char *globs, const char *path)
{
	AUTO_STRINGS struct strings patterns = { 0 };

	strings_split(&patterns, globs, " ");
	if (strings_has(&patterns, "."))
		return xstrdup("");
	for (char *front = xstrdup(path);;) {
		for (size_t i = 0; i < patterns.count && *front != '\0'; i++)
			if (fnmatch(patterns.items[i], front,
				FNM_PATHNAME | FNM_PERIOD) == 0)
				return front;

		char *slash = strrchr(front, '/');

		if (slash == NULL) {
			free(front);
			return NULL;
		}
		*slash = '\0';
	}
}

static bool
expose_within(struct plan *plan, struct install *install, const char *rest)
{
	AUTO_FREE char *choice =
	    matching_front(install->manager->choices, rest);
	AUTO_FREE char *part = matching_front(install->manager->parts, rest);

	if (choice == NULL && part == NULL && *rest != '\0')
		return false;
	use(plan, install);
	if (choice == NULL)
		return part != NULL;

	AUTO_FREE char *folder = path_join(install->root, choice);

	if (plan_shows(plan, folder))
		return true;
	if (!expose_readonly(plan, folder))
		return false;
	for (const char *const *at = WORDS("etc/npmrc", "pip.conf", ".condarc",
		 "etc/conda/*activate.d/env_vars.*");
	     *at != NULL; at++)
		blank(plan, folder, *at, "");
	blank(plan, folder, "conda-meta/state", "{}");
	return true;
}

bool
install_expose(struct plan *plan, const char *real, bool python)
{
	for (size_t i = 0; i < plan->install_count; i++) {
		struct install *install = &plan->installs[i];
		const char *rest = path_within(real, install->root);

		if (rest != NULL && (install->manager->python || !python) &&
		    expose_within(plan, install, rest))
			return true;
	}
	return false;
}

void
installs_expose_by_program(struct plan *plan, const char *path)
{
	for (size_t i = 0; i < plan->install_count; i++) {
		struct install *install = &plan->installs[i];
		const char *name = install->manager->program;
		AUTO_FREE char *program = name != NULL && !install->used
		    ? find_program(name, path)
		    : NULL;

		if (program != NULL)
			use(plan, install);
	}
}
