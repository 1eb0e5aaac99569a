#include <sys/stat.h>

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/sudo.h"
#include "git/session/monitor.h"
#include "git/session/settings.h"
#include "runner/launcher/add_dir.h"
#include "runner/launcher/make_plan.h"
#include "runner/launcher/sandbox.h"
#include "runner/plan/allow.h"
#include "runner/plan/claude/login.h"
#include "runner/plan/claude/mcp.h"
#include "runner/plan/claude/own_tries.h"
#include "runner/plan/claude/policy.h"
#include "runner/plan/claude/program.h"
#include "runner/plan/claude/setup.h"
#include "runner/plan/clients/clients.h"
#include "runner/plan/errands.h"
#include "runner/plan/image/view.h"
#include "runner/plan/network/network.h"
#include "runner/plan/system.h"
#include "runner/plan/toolchains/browsers.h"
#include "runner/plan/toolchains/installs.h"
#include "runner/plan/toolchains/toolchains.h"
#include "runner/plan/variables.h"

/*
 * Each project has its own home, so transcripts and planted hooks stay with it.
 */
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

	if (!record_load(&record))
		die("%s", record.damage);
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

/*
 * Sorts parents first. Steps on one path keep their order, unlike in qsort(3).
 */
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

	json_auto_t *your_settings = plan_claude_variables(plan);

	plan_git_repository(plan);
	plan_environment(plan);
	plan_home(plan);
	plan_login(plan);
	plan_settings(plan);
	installs_find(plan);
	if (plan->options.env != NULL)
		plan_image(plan);
	else {
		plan_show(plan, helper_folder());
		plan_passwd(plan);
		plan_toolchains(plan);
	}
	plan_browsers(plan);
	plan_network(plan);
	plan_program(plan);
	plan_own_tries(plan);
	plan_git_settings(plan);
	/*
	 * These come last, since they read the session's finished environment.
	 */
	json_auto_t *config = plan_claude_setup(plan, your_settings);

	offer_added_folders(plan);
	plan_allowed(plan);
	mcp_advise(plan, config);
	plan_clients(plan);
	plan_errands(plan);
	plan_claude_policy(plan);
	if (plan->options.env != NULL)
		plan_image_view(plan);
	sort_view(&plan->request.view);
	if (!plan->walls.confinement)
		plan->request.view.count = 0;
	else
		sandbox_plan(plan);
}
