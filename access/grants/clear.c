#include "access/grants/clear.h"
#include "access/grants/ancestors.h"
#include "access/guard/guard.h"
#include "access/ownership/ownership.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/open_trees.h"
#include "policy/sessions.h"

static bool
run_with_sudo(const char *const *argv)
{
	AUTO_STRINGS struct strings words = { 0 };

	strings_add_all(&words, WORDS("sudo", "--"));
	strings_add_all(&words, argv);
	return run(strings_words(&words),
		   &(struct run_options){ .folder = "/" }) == 0;
}

bool
clear_tree(struct judge *judge, const char *path, enum clearing how)
{
	const bool strays = how == CLEAR_STRAYS;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass =
	    NEW_PASS(strays ? &strays_job : &hand_back_job, judge, &guards);

	pass.alone = true;
	pass.doing = strays ? "looking for moved files" : "revoking";
	guards_begin(&guards, path);
	reconcile_tree(&pass, path, ALL_LEVELS);
	pass_save(&pass, NULL);
	if (pass.failed)
		return report_failures(&pass);
	/*
	 * Stop before sudo hands a held file back, and opens it to your tools.
	 */
	if (pass.tallies[HELD] > 0)
		return false;
	if (pass.tallies[RUNNERS] > 0 && how == CLEAR_WITH_SUDO) {
		say("using sudo to make %s's files in %s yours", runner()->name,
		    path);
		ownership_by_root(path, you()->uid, you()->gid, run_with_sudo);
		return clear_tree(judge, path, CLEAR_TREE);
	}
	if (project_at(&judge->record, path) == NULL)
		report_skipped(&pass);
	report_stranded(&pass);
	if (!strays && pass.tallies[FAILED] == 0)
		trees_forget(path, OPEN_TO_ANY);

	const bool handed_back = report_runners(&pass);

	return report_failures(&pass) && handed_back;
}

char *
surroundings(const struct grant *grant)
{
	char *top = ancestors_top(grant->path);

	return top == NULL && !grant_present(grant) ? path_parent(grant->path)
						    : top;
}

bool
clear_grant(struct judge *judge, const char *path, const char *around,
    enum clearing how)
{
	return clear_tree(judge, path, how) &&
	    (around == NULL || clear_tree(judge, around, CLEAR_STRAYS));
}

char *
surroundings_if_moved(const struct grant *grant)
{
	return grant->kind != GRANT_TOOL && grant->folder != 0 &&
		!grant_present(grant)
	    ? surroundings(grant)
	    : NULL;
}

/* Files that a session may be using stay the runner's until it has ended. */
static bool
clear_in_use(struct judge *judge, const char *path)
{
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&update_job, judge, &guards);

	reconcile_tree(&pass, path, ALL_LEVELS);
	pass_save(&pass, NULL);
	return report_failures(&pass) && pass.tallies[RUNNERS] == 0;
}

bool
clear_session_grant(
    struct judge *judge, const struct grant *session_grant, bool with_sudo)
{
	if (sessions_any(session_grant->path))
		return clear_in_use(judge, session_grant->path);

	AUTO_FREE char *around = surroundings_if_moved(session_grant);

	return clear_grant(judge, session_grant->path, around,
	    with_sudo ? CLEAR_WITH_SUDO : CLEAR_TREE);
}
