#include <sys/stat.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/sudo.h"
#include "runner/allow.h"
#include "runner/environments/environments.h"
#include "runner/git_settings.h"
#include "runner/offer.h"
#include "runner/plan.h"
#include "runner/seatbelt.h"

bool
plan_mounts(const struct plan *plan)
{
	return HAS_NAMESPACES && plan->walls.confinement;
}

char *
plan_scratch_file(struct plan *plan, const char *name, const char *text)
{
	char *path = path_join(plan->request.settings[SET_SCRATCH], name);

	/* An empty one would stand for a file that is hidden. */
	steps_add(&plan->request.view, VIEW_DATA, path, *text ? text : "\n");
	return path;
}

bool
plan_shows(const struct plan *plan, const char *path)
{
	const struct step *nearest = NULL;

	for (size_t i = 0; i < plan->request.view.count; i++) {
		const struct step *step = &plan->request.view.items[i];

		if (path_within(path, step->path) &&
		    (nearest == NULL || path_within(step->path, nearest->path)))
			nearest = step;
	}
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

/* Each project has its own, so transcripts and planted hooks stay with it. */
static void
plan_home(struct plan *plan)
{
	plan->store =
	    xstrdup(plan->walls.account ? runner()->home : you()->store);
	plan->home = plan->project != NULL
	    ? format("projects/%016" PRIx64, hash_text(plan->project))
	    : xstrdup("projects/none");
	request_set(&plan->request, SET_STORE, plan->store);

	AUTO_FREE char *home = path_join(plan->store, plan->home);

	steps_add(&plan->request.store, STORE_FOLDER, plan->home, "");
	steps_add(&plan->request.view, VIEW_WRITE, home, NULL);
	request_setenv(&plan->request, "HOME", home);
}

/* A grant under /opt or /usr would otherwise come with the system. */
static void
hide_other_grants(struct plan *plan)
{
	AUTO_RECORD struct record record = NO_RECORD;

	record_load(&record);
	for (size_t i = 0; i < record.count; i++) {
		const struct grant *grant = &record.grants[i];
		struct stat st;

		if (grant->kind != GRANT_TOOL &&
		    plan_shows(plan, grant->path) &&
		    lstat(grant->path, &st) == 0 && S_ISDIR(st.st_mode))
			steps_add(
			    &plan->request.view, VIEW_EMPTY, grant->path, NULL);
	}
	if (plan_shows(plan, you()->home))
		steps_add(&plan->request.view, VIEW_EMPTY, you()->home, NULL);
}

static void
plan_settings(struct plan *plan)
{
	struct request *request = &plan->request;
	AUTO_FREE char *folder =
	    plan->project != NULL ? current_folder() : plan_home_path(plan, "");

	request_set(request, SET_FOLDER, folder);
	request_setenv(request, "PWD", folder);
	request_set_number(request, SET_UMASK, you()->umask);
	if (plan->walls.account)
		request_set_number(request, SET_PERSON, you()->uid);
	if (plan->walls.confinement)
		request_set(request, SET_CONFINE, "yes");
	if (plan->options.inner_sandbox)
		request_set(request, SET_NESTING, "yes");
	if (plan->options.debug_launch)
		request_set(request, SET_DEBUG, "yes");
}

/* Parents first. Steps on one path keep their order. */
static void
sort_view(struct steps *view)
{
	for (size_t i = 1; i < view->count; i++) {
		const struct step step = view->items[i];
		size_t at = i;

		for (;
		     at > 0 && strcmp(view->items[at - 1].path, step.path) > 0;
		     at--)
			view->items[at] = view->items[at - 1];
		view->items[at] = step;
	}
}

void
plan_launch(struct plan *plan)
{
	plan_system(plan);
	hide_other_grants(plan);
	if (plan->project != NULL)
		plan_tree(plan, plan->project, plan->writable);
	plan_claude_variables(plan);
	plan_git_repository(plan);
	plan_environment(plan);
	plan_home(plan);
	plan_login(plan);
	plan_settings(plan);
	if (plan->options.env != NULL)
		plan_image(plan);
	else {
		plan_show(plan, helper_folder());
		plan_toolchains(plan);
	}
	plan_network(plan);
	plan_program(plan);
	plan_git_settings(plan);
	/* Last: these go by the environment as the session will have it. */
	plan_claude_setup(plan);
	plan_allowed(plan);
	plan_claude_policy(plan);
	if (plan->options.env != NULL)
		plan_image_view(plan);
	sort_view(&plan->request.view);
	if (!plan->walls.confinement)
		plan->request.view.count = 0;
	else if (!plan_mounts(plan))
		plan_seatbelt(plan);
	else
		plan_expected(plan);
}

static void
print_view(const struct steps *view)
{
	static const char *const kinds[VIEW_KINDS] = { "read-only", "writable",
		"link", "generated", "empty", "private" };

	for (size_t i = 0; i < view->count; i++) {
		const struct step *step = &view->items[i];
		const bool plain =
		    step->kind == VIEW_DATA || equal(step->path, step->value);

		/* There is one for each name in /etc. */
		if (step->kind != VIEW_LINK || !path_below(step->path, "/etc"))
			print("view      %-9s %s%s%s", kinds[step->kind],
			    step->path, plain ? "" : " <- ",
			    plain ? "" : step->value);
	}
}

void
plan_describe(const struct plan *plan)
{
	const struct request *request = &plan->request;
	AUTO_STRINGS struct strings words = { 0 };

	for (size_t i = 0; i < request->argv.count; i++)
		strings_take(&words, shell_quote(request->argv.items[i]));

	AUTO_FREE char *command = strings_join(&words, " ");

	print(
	    "account   %s", plan->walls.account ? runner()->name : you()->name);
	print("confined  %s", plan->walls.confinement ? "yes" : "no");
	print("project   %s", plan->project != NULL ? plan->project : "none");
	print("folder    %s", request->settings[SET_FOLDER]);
	print("command   %s", command);
	/* Names only: some values are keys. */
	for (size_t i = 0; i < request->environment.count; i++)
		print("variable  %.*s",
		    (int)strcspn(request->environment.items[i], "="),
		    request->environment.items[i]);
	plan_describe_network(plan);
	print_view(&request->view);
}
