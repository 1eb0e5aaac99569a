#include "runner/plan/allow.h"
#include "access/grants/ancestors.h"
#include "access/grants/grantable.h"
#include "access/grants/special.h"
#include "access/judge/private_data.h"
#include "access/walk/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/deny.h"
#include "policy/profiles.h"
#include "policy/project_options.h"
#include "runner/plan/expose.h"
#include "runner/plan/home_links.h"

static char *
absolute(const char *path)
{
	AUTO_FREE char *expanded = expand_home(path);
	AUTO_FREE char *folder =
	    *expanded != '/' ? current_folder() : xstrdup("");

	return path_join(folder, expanded);
}

/* We change no ACL for another's device or socket, unless on the way to it. */
static bool
needs_grant(const struct plan *plan, const char *path, const struct stat *st)
{
	return !plan->walls.account || st->st_uid == you()->uid ||
	    ancestors_cover(path);
}

static void
refuse_private_data(struct node *node, void *unused)
{
	(void)unused;
	if (is_private_data(node))
		die("%s is denied, since it is a program's private data",
		    node->path);
}

/* A mistake in the folder's deny list must come out before anything is granted.
 */
static void
check_folder(const char *path)
{
	(void)policy_kept(path);
	walk_to(path, refuse_private_data, NULL);
}

static void
add_session_grant(struct plan *plan, const char *path, enum grant_kind kind)
{
	struct stat st;

	if (session_grants_at(&plan->session_grants, path) != NULL ||
	    (plan->project != NULL && equal(path, plan->project) &&
		(plan->writable || kind == GRANT_READ)))
		return;
	if (!session_grant_check(path, kind, plan->walls.account))
		exit_failure();
	if (lstat(path, &st) == -1)
		die_errno("%s", path);
	if (S_ISDIR(st.st_mode) && project_holding(plan, path) == NULL)
		check_folder(path);
	if (!is_special(st.st_mode) || needs_grant(plan, path, &st))
		session_grants_add(&plan->session_grants,
		    &(struct grant){ .path = (char *)path,
			.kind = kind,
			.phase = PHASE_DONE,
			.folder = S_ISDIR(st.st_mode) ? st.st_ino : 0 },
		    "");
	plan_uncover(plan, VIEW_LINK, path);
	plan_uncover(plan, VIEW_EMPTY, path);
	if (is_special(st.st_mode))
		steps_add(&plan->request.view, VIEW_SPECIAL, path, NULL);
	else
		plan_tree(plan, path, kind == GRANT_WRITE);
}

/*
 * A folder such as /dev/dri stands for the devices directly in it. False if it
 * is no such folder.
 */
static bool
add_devices(struct plan *plan, const char *folder, enum grant_kind kind)
{
	AUTO_STRINGS struct strings paths = { 0 };
	bool found = false;
	struct stat st;

	if (path_below(folder, "/dev"))
		find_below(&paths, folder, "*");
	for (size_t i = 0; i < paths.count; i++)
		if (lstat(paths.items[i], &st) == 0 && S_ISCHR(st.st_mode)) {
			add_session_grant(plan, paths.items[i], kind);
			found = true;
		}
	return found;
}

static void
allow(struct plan *plan, const char *named, enum grant_kind kind)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if (!trail_follow(&trail, plan, named))
		die_errno("cannot allow %s", named);
	if (trail.strayed)
		die(PLANTED_LINK, named, trail.real);
	if (!add_devices(plan, trail.real, kind))
		add_session_grant(plan, trail.real, kind);
	expose_links(plan, &trail);
	plan_home_link(plan, named, trail.real);
}

static void
allow_all(struct plan *plan, const struct strings *paths,
    const struct strings *patterns, enum grant_kind kind)
{
	AUTO_STRINGS struct strings found = { 0 };
	struct stat st;

	for (size_t i = 0; i < paths->count; i++) {
		AUTO_FREE char *path = absolute(paths->items[i]);

		allow(plan, path, kind);
	}
	for (size_t i = 0; i < patterns->count; i++) {
		const char *in_home = path_in_home(patterns->items[i]);

		find_below(&found, in_home != NULL ? you()->home : "/",
		    in_home != NULL ? in_home : patterns->items[i] + 1);
	}
	for (size_t i = 0; i < found.count; i++)
		if (stat(found.items[i], &st) == 0)
			allow(plan, found.items[i], kind);
}

static bool
is_writable(const struct plan *plan, const char *path)
{
	const struct steps *view = &plan->request.view;

	for (size_t i = 0; i < view->count; i++)
		if (view->items[i].kind == VIEW_WRITE &&
		    path_within(path, view->items[i].value))
			return !path_within(path, you()->config);
	return false;
}

static void
refuse_writable(const struct plan *plan, const char *file)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if (!exists(file))
		return;
	/*
	 * A link that dangles counts too, since the session could make its
	 * target.
	 */
	(void)trail_follow(&trail, plan, file);
	strings_add(&trail.links, trail.real);
	for (size_t i = 0; i < trail.links.count; i++)
		if (is_writable(plan, trail.links.items[i]))
			die("%s leads to %s, where this session could give itself more access; "
			    "put a copy in the link's place",
			    file, trail.links.items[i]);
}

/* Those of every profile and project are checked, since the next launch may use
 * another. */
static void
protect_options(const struct plan *plan)
{
	AUTO_FREE char *profiles = profiles_folder();
	AUTO_FREE char *projects = project_options_folder();
	AUTO_STRINGS struct strings files = { 0 };

	strings_take(&files, options_path());
	strings_add(&files, profiles);
	strings_add(&files, projects);
	for (size_t i = 0; i < plan->network.files.count; i++)
		strings_take(&files, absolute(plan->network.files.items[i]));
	find_below(&files, profiles, "*");
	find_below(&files, projects, "*");
	for (size_t i = 0; i < files.count; i++)
		refuse_writable(plan, files.items[i]);
}

void
plan_allowed(struct plan *plan)
{
	const struct options *options = &plan->options;

	allow_all(plan, &options->allow, &options->allow_patterns, GRANT_WRITE);
	allow_all(
	    plan, &options->ro_allow, &options->ro_allow_patterns, GRANT_READ);
	plan_home_links(plan);
	protect_options(plan);
}

void
allowed_prepare(const struct plan *plan)
{
	for (size_t i = 0; i < plan->session_grants.count; i++)
		if (path_within(you()->config,
			plan->session_grants.items[i].grant.path) &&
		    make_folders(you()->config, S_IRWXU) == -1)
			die_errno("%s", you()->config);
}
