#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/deny.h"
#include "policy/deny_glob.h"
#include "policy/sessions.h"
#include "runner/plan/expose.h"
#include "sync/settings.h"

#define LINKS_MAX 40

const char *
project_holding(const struct plan *plan, const char *real)
{
	static struct record record = NO_RECORD;
	static struct strings in_use;

	if (record.originals == NULL)
		sessions_trees(&in_use);
	if (record.originals == NULL && !record_load(&record))
		die("%s", record.damage);
	for (size_t i = 0; i < plan->trees.count; i++)
		if (path_within(real, plan->trees.items[i]))
			return plan->trees.items[i];
	for (size_t i = 0; i < record.count; i++)
		if (record.grants[i].kind != GRANT_TOOL &&
		    path_within(real, record.grants[i].path))
			return record.grants[i].path;
	for (size_t i = 0; i < in_use.count; i++)
		if (path_within(real, in_use.items[i]))
			return in_use.items[i];
	return NULL;
}

/* Moves trail->real along `path'. */
static bool
walk(struct trail *trail, const char *path)
{
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (*path == '/') {
		free(trail->real);
		trail->real = xstrdup("/");
	}
	strings_split(&names, path, "/");
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		AUTO_FREE char *next = equal(name, "..")
		    ? path_parent(trail->real)
		    : path_join(trail->real, equal(name, ".") ? "" : name);

		if (lstat(next, &st) == -1)
			return false;
		if (!S_ISLNK(st.st_mode)) {
			free(trail->real);
			trail->real = xstrdup(next);
			continue;
		}

		AUTO_FREE char *target = read_link(AT_FDCWD, next);

		strings_add(&trail->links, next);
		if (trail->links.count > LINKS_MAX) {
			errno = ELOOP;
			return false;
		}
		if (target == NULL || !walk(trail, target))
			return false;
	}
	return true;
}

bool
trail_follow(struct trail *trail, const struct plan *plan, const char *path)
{
	if (*path != '/' || !walk(trail, path))
		return false;
	for (size_t i = 0; i < trail->links.count; i++) {
		const char *project =
		    project_holding(plan, trail->links.items[i]);

		trail->planted |= project != NULL;
		if (project != NULL && !path_within(trail->real, project))
			trail->strayed = true;
	}
	return true;
}

void
trail_free(struct trail *trail)
{
	free(trail->real);
	strings_free(&trail->links);
}

char *
read_unplanted(const struct plan *plan, const char *path, size_t limit)
{
	AUTO_TRAIL struct trail trail = { 0 };

	return trail_follow(&trail, plan, path) && !trail.planted
	    ? read_beneath(AT_FDCWD, trail.real, limit, NULL)
	    : NULL;
}

char *
expand_home(const char *path)
{
	const char *in_home = path_in_home(path);

	return in_home != NULL ? path_join(you()->home, in_home)
			       : xstrdup(path);
}

static void
add_resolved(struct strings *list, const char *folder, const char *const *names)
{
	for (; *names != NULL; names++) {
		AUTO_FREE char *path = path_join(folder, *names);

		strings_take(list, path_resolve(path));
	}
}

/* Nothing that holds one of these paths is exposed, nor anything within one. */
static const struct strings *
sealed_paths(const struct plan *plan)
{
	static struct strings sealed;

	if (sealed.count > 0)
		return &sealed;

	AUTO_FREE char *settings = settings_path();
	AUTO_FREE char *claude = path_parent(settings);

	add_resolved(&sealed, you()->home,
	    WORDS(".ssh", ".gnupg", ".claude.json", ".claude/projects",
		".local/share/claude-safe"));
	add_resolved(&sealed, claude,
	    WORDS(".credentials.json", ".claude.json", "settings.json",
		"history.jsonl", "projects"));
	strings_add_all(
	    &sealed, WORDS(you()->config, you()->state, plan->store));
	return &sealed;
}

static bool
matches_rule(const char *path, bool is_folder)
{
	static struct policy *policy;

	if (policy == NULL)
		policy = policy_load(NULL);
	return policy_match(policy, RULE_DENY, path, is_folder) != NULL;
}

static bool
is_denied(const char *path, bool is_folder)
{
	AUTO_FREE char *parent = path_parent(path);

	return !equal(path, "/") &&
	    (matches_rule(path, is_folder) || is_denied(parent, true));
}

bool
expose_hides(struct plan *plan, const char *real, bool is_folder)
{
	/*
	 * The monitor looks after a project's denied files, which may be
	 * granted by name.
	 */
	if (!matches_rule(real, is_folder) ||
	    (plan->walls.account ? project_holding(plan, real) != NULL
				 : plan_holds(plan, real)))
		return false;
	steps_add(&plan->request.view, is_folder ? VIEW_EMPTY : VIEW_DATA, real,
	    is_folder ? NULL : "");
	return true;
}

static bool
may_show(const struct plan *plan, const char *real)
{
	const struct strings *sealed = sealed_paths(plan);
	struct stat st;

	if (path_within(you()->home, real) || lstat(real, &st) == -1 ||
	    !(S_ISDIR(st.st_mode) || S_ISREG(st.st_mode)))
		return false;
	for (size_t i = 0; i < sealed->count; i++)
		if (paths_overlap(real, sealed->items[i]))
			return false;
	return !is_denied(real, S_ISDIR(st.st_mode));
}

void
expose_links(struct plan *plan, const struct trail *trail)
{
	for (size_t i = 0; i < trail->links.count; i++) {
		const char *link = trail->links.items[i];

		if (plan_shows(plan, link))
			continue;

		AUTO_FREE char *target = path_resolve(link);

		steps_add(&plan->request.view, VIEW_LINK, link, target);
	}
}

bool
expose_readonly(struct plan *plan, const char *path)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if (!trail_follow(&trail, plan, path) || trail.strayed)
		return false;
	if (!plan_shows(plan, trail.real)) {
		if (!may_show(plan, trail.real))
			return false;
		plan_uncover(plan, VIEW_LINK, trail.real);
		plan_show(plan, trail.real);
	}
	expose_links(plan, &trail);
	return true;
}

void
plan_expected(struct plan *plan)
{
	const struct steps *view = &plan->request.view;
	struct stat st;

	for (size_t i = 0; i < view->count; i++) {
		const struct step *step = &view->items[i];
		AUTO_FREE char *parent = path_parent(step->path);
		const bool covered =
		    i + 1 < view->count && equal(step[1].path, step->path);

		if ((step->kind > VIEW_WRITE && step->kind != VIEW_SPECIAL) ||
		    covered || project_holding(plan, parent) == NULL)
			continue;

		AUTO_CLOSE int fd =
		    open_beneath(AT_FDCWD, step->value, O_HANDLE);

		if (fd == -1 || fstat(fd, &st) == -1)
			die_errno(
			    "%s has just been moved; try again", step->value);

		AUTO_FREE char *number = file_number(&st);

		steps_add(&plan->request.expected, 0, step->path, number);
	}
}

void
find_below(struct strings *found, const char *folder, const char *pattern)
{
	AUTO_FREE char *quoted = glob_quote(folder);
	AUTO_FREE char *whole = path_join(quoted, pattern);
	glob_t matches = { 0 };

	if (glob(whole, 0, NULL, &matches) == 0)
		strings_add_all(found, (const char *const *)matches.gl_pathv);
	globfree(&matches);
}
