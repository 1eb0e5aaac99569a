#include "access/grants/refresh.h"
#include "access/grants/ancestors.h"
#include "access/grants/revoke.h"
#include "access/guard/guard.h"
#include "access/reconcile/default_acls.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "base/say.h"
#include "policy/open_trees.h"
#include "policy/sessions.h"

/* With strays_job, this skips the grants and clears stray entries instead. */
static bool
refresh_with(struct judge *judge, const char *path, const struct job *job)
{
	const bool outside = job == &strays_job;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(job, judge, &guards);
	AUTO_CLOSE int lock = tree_lock(judge, path);

	if (sessions_any(path))
		return true;
	judge_update(judge);
	pass.alone = true;
	pass.doing = outside ? "looking for moved files" : "refreshing";
	guards_begin(&guards, path);
	reconcile_tree(&pass, path, ALL_LEVELS);
	pass_save(&pass, NULL);

	const bool handed_back = report_hand_back(&pass);

	if (!report_failures(&pass))
		return false;

	const struct grant *grant = record_grant(&judge->record, path);

	if (outside || (grant != NULL && grant->kind == GRANT_TOOL))
		return handed_back;
	if (!guards_finish(&guards, judge, path))
		return report_failures(&pass);
	if (!judge->accountless)
		default_acls_remove(judge, path);
	trees_forget(
	    path, judge->accountless ? OPEN_WITHOUT_ACCOUNT : OPEN_TO_ANY);
	return handed_back;
}

static bool
refresh(const char *path, const struct job *job)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;

	judge_open(&judge, path);
	return refresh_with(&judge, path, job);
}

bool
refresh_tree(const char *path)
{
	return refresh(path, &hand_back_job);
}

bool
refresh_project(const char *path)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_STRINGS struct strings trees = { 0 };

	strings_add(&trees, path);
	judge_open_projects(&judge, &trees);
	return refresh_with(
	    &judge, path, judge.accountless ? &no_account_job : &hand_back_job);
}

bool
refresh_all(void)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_STRINGS struct strings places = { 0 };
	bool done = true;

	if (!check_no_session(NULL))
		return false;
	judge_open(&judge, NULL);
	if (judge.record.damage != NULL)
		return say_error("%s", judge.record.damage);
	for (size_t i = 0; i < judge.record.count; i++)
		done = refresh_tree(judge.record.grants[i].path) && done;
	if (!ancestors_update(&judge, NULL))
		return false;
	stray_places(&judge.record, &places);
	for (size_t i = 0; i < places.count; i++)
		done = refresh(places.items[i], &strays_job) && done;
	return done;
}
