#include "runner/monitor/whole.h"
#include "access/grants/refresh.h"
#include "access/grants/session_grants.h"
#include "access/guard/guard.h"
#include "access/ownership/denied_copy.h"
#include "access/reconcile/default_acls.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/say.h"
#include "policy/open_trees.h"
#include "policy/sessions.h"

#define WORTH_SKIPPING 500

static void
open_judge(struct monitor *monitor)
{
	const struct plan *plan = monitor->plan;
	struct judge *judge = &monitor->judge;

	if (plan->walls.account) {
		strings_add_all(&judge->trees, strings_words(&plan->trees));
		judge_open(judge, NULL);
		return;
	}
	judge_open_without_account(judge, &plan->trees, &plan->session_grants);
	if (judge->record.damage != NULL)
		die("%s", judge->record.damage);
}

static void
refuse_closed(const struct judge *judge, const char *tree)
{
	AUTO_FREE char *quoted = shell_quote(tree);
	struct ruling ruling;

	if (!judge_path(judge, tree, &ruling) || ruling.access < ACCESS_READ)
		die("%s is denied; see claude-safe-access-status --why %s",
		    tree, quoted);
}

static time_t
reconciled_since(const struct monitor *monitor, const char *tree)
{
	const struct grant *grant = record_grant(&monitor->judge.record, tree);

	if (grant == NULL || !monitor->plan->walls.account ||
	    grant->reconciled > time_now().tv_sec ||
	    grant->basis != judge_basis(&monitor->judge, tree))
		return 0;
	return grant->reconciled;
}

/*
 * Records when the tree was reconciled, so that the next pass can skip
 * unchanged files. For a few files, saving the record costs more than it
 * spares.
 */
static void
note_reconciled(struct monitor *monitor, const struct pass *pass,
    const char *tree, time_t began)
{
	struct judge *judge = &monitor->judge;
	const uint32_t basis = judge_basis(judge, tree);

	if (judge->accountless || pass->tallies[REREAD] < WORTH_SKIPPING)
		return;
	record_edit(&judge->record);

	struct grant *grant = record_grant(&judge->record, tree);

	if (grant != NULL) {
		grant->reconciled = began;
		grant->basis = basis;
	}
	record_commit(&judge->record);
	judge_update(judge);
}

static bool
begin_tree(struct monitor *monitor, const char *tree)
{
	AUTO_CLOSE int lock = tree_lock(&monitor->judge, tree);
	const bool alone = !sessions_any(tree);
	AUTO_PASS struct pass pass = NEW_PASS(
	    monitor_job(monitor, alone ? &first_launch_job : &session_job),
	    &monitor->judge, &monitor->guards);

	/* The filesystem's clock may be a tick behind. */
	const time_t began = time_now().tv_sec - 1;

	judge_update(&monitor->judge);
	guards_begin(&monitor->guards, tree);
	pass.reconciled = reconciled_since(monitor, tree);
	pass.alone = alone;
	pass.doing = "applying the deny list";
	if (pass.alone && !monitor->guards.clean_start)
		say("the last session in %s did not end cleanly, so its guarded files are compared with those that you accepted",
		    tree);
	monitor_follow(monitor, &pass);
	reconcile_tree(&pass, tree, ALL_LEVELS);
	pass_save(&pass, tree);
	monitor_keep(monitor, &pass);
	report_stranded(&pass);
	report_sockets(&pass);
	if (!report_failures(&pass)) {
		say("%s is not as the deny list wants it; mend that and try again",
		    tree);
		return false;
	}
	if (!guards_finish(&monitor->guards, &monitor->judge, tree))
		return report_failures(&pass);
	note_reconciled(monitor, &pass, tree, began);
	monitor->touched |= pass.tallies[RUNNERS] + pass.tallies[HELD] > 0;
	return true;
}

/*
 * Marks the tree as open. We hold its lock, so no other launch is still
 * assuming that it is closed. No ACL keeps out a session with no account, so
 * the two kinds of session do not mix.
 */
static bool
open_tree(const struct monitor *monitor, const char *tree)
{
	AUTO_CLOSE int lock = tree_lock(&monitor->judge, tree);
	const bool account = monitor->plan->walls.account;
	const enum opening own =
	    account ? OPEN_TO_RUNNER : OPEN_WITHOUT_ACCOUNT;

	if (!sessions_any(tree))
		trees_forget(tree, OPEN_WITHOUT_ACCOUNT);
	else if (trees_open(tree, OPEN_TO_ANY & ~own, NULL)) {
		say("a session %s --no-account is running in %s; end it, or start this one the same way",
		    account ? "with" : "without", tree);
		return false;
	}
	tree_open(tree, own);
	return true;
}

/*
 * With no view, a session can get to the other projects too. So they are
 * reconciled before it and after it, and are open meanwhile.
 */
static bool
refresh_others(const struct monitor *monitor, bool opening)
{
	const struct record *record = &monitor->judge.record;
	bool done = true;

	if (monitor->plan->walls.confinement)
		return true;
	for (const struct grant *grant = record->grants;
	     grant < record->grants + record->count; grant++) {
		if (grant->kind == GRANT_TOOL ||
		    plan_holds(monitor->plan, grant->path))
			continue;
		done = refresh_tree(grant->path) && done;
		if (opening && grant->kind == GRANT_WRITE)
			tree_open(grant->path, OPEN_TO_RUNNER);
	}
	return done;
}

/* The save comes before our marks in git's index, which must never come back.
 */
static bool
save(struct monitor *monitor)
{
	const struct plan *plan = monitor->plan;

	if (!saver_begin(&monitor->saver))
		return false;
	monitor->saved = true;
	if (plan->trees.count == 0)
		return true;

	AUTO_CLOSE int lock = monitor_lock(monitor,
	    plan->repository != NULL ? plan->repository : plan->trees.items[0]);

	git_monitor_update(&monitor->git, &monitor->pins[PIN_READ]);
	return true;
}

bool
monitor_begin(struct monitor *monitor, const struct plan *plan)
{
	*monitor = (struct monitor){
		.plan = plan, .judge = NO_JUDGE, .guards = NO_GUARDS
	};
	saver_init(&monitor->saver, plan, &monitor->judge);
	open_judge(monitor);
	for (size_t i = 0; i < plan->trees.count; i++)
		refuse_closed(&monitor->judge, plan->trees.items[i]);
	git_monitor_begin(&monitor->git, plan);
	if (watch_open(&monitor->watch) == -1)
		die_errno("%s", watch_open_failure());
	monitor->watch.launching = true;
	for (size_t i = 0; i < plan->trees.count; i++)
		if (!begin_tree(monitor, plan->trees.items[i]))
			return false;
	if (!refresh_others(monitor, true) || !save(monitor))
		return false;
	if (watch_read(&monitor->watch, &monitor->news) == -1)
		die_errno(WATCH_FAILURE);
	monitor->watch.launching = false;
	if (monitor->watch.full)
		warning(
		    "there are too many folders to watch, so files that you add to some stay closed "
		    "until the next launch, and a guarded file there is held only at the exit; %s",
		    watch_advice());
	monitor->touched |= monitor->watch.full || monitor->watch.names_only;
	for (size_t i = 0; i < plan->trees.count; i++)
		if (!open_tree(monitor, plan->trees.items[i]))
			return false;
	monitor->guards.in_session = true;
	git_monitor_start(&monitor->git, time_now());
	/* Another launch may know rules that were added after this one. */
	monitor->judge.cautious = true;
	return true;
}

/* No session of ours has been in the tree yet, so it is judged as at a launch.
 */
bool
monitor_add_tree(struct monitor *monitor, const char *tree)
{
	strings_add_once(&monitor->judge.trees, tree);
	monitor->touched = true;
	monitor->guards.in_session = false;

	const bool ready =
	    begin_tree(monitor, tree) && open_tree(monitor, tree);

	monitor->guards.in_session = true;
	monitor->guards.clean_start = false;
	return ready;
}

/*
 * A tree whose pass fails stays marked as open, so the next launch compares its
 * guarded files with those that you accepted.
 */
static bool
end_tree(struct monitor *monitor, const char *tree)
{
	AUTO_CLOSE int lock = monitor_lock(monitor, tree);
	const bool alone = !sessions_any(tree);
	const bool hand_back = alone && monitor->plan->walls.account;
	AUTO_PASS struct pass pass =
	    NEW_PASS(monitor_job(monitor, alone ? &hand_back_job : &update_job),
		&monitor->judge, &monitor->guards);

	pass.alone = alone;
	pass.reconciled = reconciled_since(monitor, tree);
	pass.doing = "handing files back";
	pass.observe = saver_observe;
	pass.context = &monitor->saver;
	if (monitor->touched) {
		reconcile_tree(&pass, tree, ALL_LEVELS);
		pass_save(&pass, NULL);
		guards_finish(&monitor->guards, &monitor->judge, tree);
	}
	if (hand_back) {
		default_acls_remove(&monitor->judge, tree);
		report_hand_back(&pass);
	}
	if (!report_failures(&pass))
		return false;
	if (pass.alone && monitor->guards.in_session)
		trees_forget(
		    tree, hand_back ? OPEN_TO_ANY : OPEN_WITHOUT_ACCOUNT);
	return true;
}

/*
 * Closes the trees of sessions that overlapped this one and ended before it,
 * which had to leave them open.
 */
static void
close_neighbours(const struct plan *plan)
{
	AUTO_STRINGS struct strings open = { 0 };

	for (size_t i = 0; i < plan->trees.count; i++)
		trees_open(plan->trees.items[i], OPEN_TO_RUNNER, &open);
	for (size_t i = 0; i < open.count; i++)
		if (!plan->walls.account ||
		    !strings_has(&plan->trees, open.items[i]))
			refresh_tree(open.items[i]);
}

/*
 * Says why the session was ended, and clears that reason, since the passes of
 * the exit report failures of their own.
 */
static bool
report_ending(struct guards *guards)
{
	AUTO_FREE char *why = guards->in_session ? guards->failure : NULL;

	if (why != NULL)
		warning("the session was ended, because %s", why);
	else
		free_pointer(&guards->failure);
	guards->failure = NULL;
	return why == NULL;
}

bool
monitor_end(struct monitor *monitor, int *session)
{
	const struct strings *trees = &monitor->plan->trees;
	bool tidy = report_ending(&monitor->guards);

	monitor->touched |=
	    monitor_has_news(monitor) || monitor->later.count > 0;
	denied_copies_update(&monitor->copies);
	saver_lock(&monitor->saver);
	session_leave(session);
	git_monitor_end(&monitor->git);
	for (size_t i = 0; i < trees->count; i++)
		tidy = end_tree(monitor, trees->items[i]) && tidy;
	close_neighbours(monitor->plan);
	refresh_others(monitor, false);
	if (monitor->plan->walls.account)
		session_grants_end(false);
	saver_end(&monitor->saver, monitor->touched || monitor->watch.stirred);
	return tidy;
}
