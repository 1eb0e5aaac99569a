/* The part of the plan that keeps your PATH working. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "runner/plan/expose.h"
#include "runner/plan/toolchains/installs.h"
#include "runner/plan/toolchains/toolchains.h"

#define VERSIONS_MAX ((size_t)1 << 20)
/* ~/.local/bin/ruff leads to a tool's environment, and that to a Python. */
#define HOPS 3

static bool
has(const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);

	return access(path, F_OK) == 0;
}

static bool
is_program(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0 && S_ISREG(st.st_mode) &&
	    (st.st_mode & S_IXUSR) != 0;
}

static void
list_path(const char *folder, struct strings *names)
{
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, folder, O_HANDLE);

	if (fd != -1)
		list_folder(fd, names);
}

/* Exposes what a link among your programs leads to. */
static void
expose_program(struct plan *plan, const char *link, unsigned hops)
{
	AUTO_FREE char *target = read_link(AT_FDCWD, link);
	AUTO_TRAIL struct trail trail = { 0 };

	if (target == NULL || !trail_follow(&trail, plan, link) ||
	    trail.strayed || project_holding(plan, trail.real) != NULL)
		return;
	if (plan_shows(plan, trail.real)) {
		expose_links(plan, &trail);
		return;
	}
	if (install_expose(plan, trail.real, false) || is_program(trail.real))
		expose_readonly(plan, link);

	AUTO_FREE char *folder = path_parent(trail.real);
	AUTO_FREE char *python = path_join(folder, "python");

	if (hops > 0 && plan_shows(plan, python))
		expose_program(plan, python, hops - 1);
}

static void
expose_linked_programs(struct plan *plan, const char *folder)
{
	AUTO_STRINGS struct strings names = { 0 };

	list_path(folder, &names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(folder, names.items[i]);

		expose_program(plan, path, HOPS);
	}
}

/* Whether a folder is someone's work, granted or not, and not a tool. */
static bool
in_work_tree(const char *path)
{
	AUTO_FREE char *parent = path_parent(path);

	if (path_within(you()->home, path) ||
	    (equal(parent, you()->home) && *path_name(path) == '.'))
		return false;
	return has(path, ".git") || has(path, "pyvenv.cfg") ||
	    in_work_tree(parent);
}

static bool
is_for_programs(const char *entry, const char *real)
{
	const char *rest = path_within(entry, you()->home);

	if (rest != NULL && words_have(WORDS("bin", ".local/bin"), rest))
		return !path_within(you()->home, real);
	return words_match(
		   WORDS("*bin", "scripts", "pnpm", "fnm"), path_name(real)) &&
	    !path_within(you()->home, real) && !in_work_tree(real);
}

/* A folder that no manager owns is exposed whole only if it is all programs. */
static void
expose_loose(struct plan *plan, const char *folder)
{
	AUTO_STRINGS struct strings names = { 0 };
	AUTO_STRINGS struct strings programs = { 0 };
	AUTO_FREE char *prefix = path_parent(folder);
	bool mixed = false;
	struct stat st;

	/* Go and Java, unpacked by hand, need what lies beside their bin. */
	if ((has(prefix, "pkg/tool") && has(prefix, "VERSION")) ||
	    (has(prefix, "lib/modules") && has(prefix, "release")))
		expose_readonly(plan, prefix);
	list_path(folder, &names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(folder, names.items[i]);

		if (is_program(path))
			strings_add(&programs, path);
		else if (lstat(path, &st) == -1 || !S_ISLNK(st.st_mode))
			mixed |=
			    !words_have(WORDS("env", "env.fish", "__pycache__"),
				names.items[i]);
	}

	const bool whole = !mixed && expose_readonly(plan, folder);

	for (size_t i = 0; i < programs.count; i++)
		if (whole)
			expose_hides(plan, programs.items[i], false);
		else
			expose_readonly(plan, programs.items[i]);
}

/* Exposes an entry of the PATH if that is safe, and returns its name inside. */
static char *
expose_entry(struct plan *plan, const char *entry)
{
	AUTO_TRAIL struct trail trail = { 0 };

	/* Under WSL these are Windows' folders, and slow to look at. */
	if (words_match(WORDS("/mnt/?/*"), entry) ||
	    !trail_follow(&trail, plan, entry) || trail.strayed ||
	    project_holding(plan, trail.real) != NULL)
		return xstrdup(entry);
	if (!install_expose(plan, trail.real, false) &&
	    !plan_shows(plan, trail.real)) {
		if (!is_for_programs(entry, trail.real))
			return xstrdup(entry);
		expose_loose(plan, trail.real);
	}
	if (!path_within(trail.real, "/usr") &&
	    !words_match(WORDS("/bin", "/sbin", "/nix/*", "*/Cellar/*",
			     "*/.linuxbrew/*bin"),
		trail.real))
		expose_linked_programs(plan, trail.real);
	return xstrdup(trail.links.count == 0 || plan_shows(plan, entry)
		? entry
		: trail.real);
}

/*
 * A session can point these links anywhere, so they only choose among the
 * Pythons of known managers.
 */
static void
expose_interpreters(struct plan *plan, const char *folder)
{
	AUTO_STRINGS struct strings links = { 0 };

	find_below(&links, folder, "*/bin/python");
	find_below(&links, folder, ".[!.]*/bin/python");
	for (size_t i = 0; i < links.count; i++) {
		AUTO_TRAIL struct trail trail = { 0 };

		if (trail_follow(&trail, plan, links.items[i]) &&
		    project_holding(plan, trail.real) == NULL)
			install_expose(plan, trail.real, true);
	}
}

/*
 * Exposes what `pip install --user' made. A .pth file names it, so that the
 * session can still install packages of its own.
 */
static void
expose_user_packages(struct plan *plan)
{
	AUTO_STRINGS struct strings folders = { 0 };

	find_below(&folders, you()->home, ".local/lib/python3*/site-packages");
	find_below(&folders, you()->home,
	    "Library/Python/3*/lib/python/site-packages");
	for (size_t i = 0; i < folders.count; i++) {
		AUTO_FREE char *name = path_join(
		    path_within(folders.items[i], you()->home), "yours.pth");

		if (expose_readonly(plan, folders.items[i]))
			plan_home_file(plan, name, folders.items[i]);
	}
}

/* Shims look in the home for your default versions. */
static void
copy_versions(struct plan *plan, const char *name, const char *section)
{
	AUTO_FREE char *path = path_join(you()->home, name);
	AUTO_FREE char *text = read_unplanted(plan, path, VERSIONS_MAX);
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_STRINGS struct strings kept = { 0 };
	bool keep = section == NULL;

	if (text == NULL)
		return;
	strings_split(&lines, text, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = trim(lines.items[i]);

		if (section != NULL && *line == '[')
			keep = after(line, section) != NULL;
		if (keep)
			strings_addf(&kept, "%s\n", line);
	}

	AUTO_FREE char *copy = strings_join(&kept, "");

	plan_home_file(plan, name, copy);
}

static void
pass_homes(struct plan *plan)
{
	for (const char *const *name =
		 WORDS("JAVA_HOME", "GOROOT", "VIRTUAL_ENV", "CONDA_PREFIX");
	     *name != NULL; name++) {
		AUTO_FREE char *real =
		    env(*name) != NULL ? realpath(env(*name), NULL) : NULL;

		if (real != NULL && plan_shows(plan, real))
			request_setenv(&plan->request, *name, real);
	}
}

void
plan_toolchains(struct plan *plan)
{
	struct request *request = &plan->request;
	AUTO_STRINGS struct strings entries = { 0 };
	AUTO_STRINGS struct strings inside = { 0 };

	strings_split(
	    &entries, env("PATH") != NULL ? env("PATH") : SYSTEM_PATH, ":");
	for (size_t i = 0; i < entries.count; i++)
		strings_take(&inside, expose_entry(plan, entries.items[i]));

	AUTO_FREE char *path = strings_join(&inside, ":");

	request_setenv(request, "PATH", path);
	installs_expose_by_program(plan, path);
	if (plan->project != NULL) {
		expose_interpreters(plan, plan->project);
		if (!equal(request->settings[SET_FOLDER], plan->project))
			expose_interpreters(
			    plan, request->settings[SET_FOLDER]);
	}
	expose_user_packages(plan);
	pass_homes(plan);
	if (request_getenv(request, "ASDF_DATA_DIR") != NULL)
		copy_versions(plan, ".tool-versions", NULL);
	if (request_getenv(request, "MISE_DATA_DIR") != NULL) {
		/*
		 * The file's other sections hold variables, which may be keys.
		 */
		copy_versions(plan, ".config/mise/config.toml", "[tools");
		request_setenv(
		    request, "MISE_TRUSTED_CONFIG_PATHS", plan->project);
	}
}
