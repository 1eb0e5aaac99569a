#include <errno.h>
#include <poll.h>

#include "access/git_folder.h"
#include "access/loans.h"
#include "access/mirror.h"
#include "access/report.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/message.h"
#include "channel/sessions.h"
#include "runner/summary.h"
#include "runner/upkeep.h"

#define LOOK_AGAIN_MS 100
#define WORTH_SKIMMING 500
/* How long an editor may take from making its copy to renaming it. */
#define SAVING_SECONDS 1

static enum watched
on_folder(const struct node *folder, void *upkeep)
{
	return watch_add(&((struct upkeep *)upkeep)->watch, folder);
}

static void
on_sighting(const struct sighting *seen, void *context)
{
	struct upkeep *upkeep = context;

	if (owned_by_runner(seen->node))
		upkeep->runners++;
	else
		upkeep->others++;
	git_upkeep_observe(&upkeep->git, seen);
}

static bool
is_alone(const char *tree)
{
	AUTO_STRINGS struct strings others = { 0 };

	sessions_live(tree, &others);
	return others.count == 0;
}

static void
keep_results(struct upkeep *upkeep, const struct sweep *sweep)
{
	if (!upkeep->plan->walls.confinement && sweep->pins[PIN_MASK].count > 0)
		die("no ACL can deny %s, and there is no view to hide it; make it yours, or drop --no-confine",
		    sweep->pins[PIN_MASK].items[0]);
	for (size_t i = 0; i < PINS && upkeep->plan->walls.confinement; i++)
		strings_add_all(
		    &upkeep->pins[i], strings_words(&sweep->pins[i]));
	for (size_t i = 0; i < sweep->closed.count; i++)
		table_set(&upkeep->closed, sweep->closed.items[i], 1);
	for (size_t i = 0; i < sweep->later.count; i++)
		strings_add(&upkeep->later, sweep->later.items[i]);
	git_upkeep_settle(&upkeep->git, &upkeep->pins[PIN_READ]);
}

/* With no account nothing is granted, but the judge has to be told where. */
static void
open_judge(struct upkeep *upkeep)
{
	const struct plan *plan = upkeep->plan;
	struct judge *judge = &upkeep->judge;
	struct stat st;

	if (!plan->walls.account) {
		judge->accountless = true;
		record_load(&judge->record);
		loans_free(&judge->record.loans);
		for (size_t i = 0; i < plan->loans.count; i++)
			loans_add(&judge->record.loans,
			    &plan->loans.items[i].grant, "");
		for (size_t i = 0; i < plan->trees.count; i++)
			if (record_grant(
				&judge->record, plan->trees.items[i]) == NULL &&
			    loans_at(&plan->loans, plan->trees.items[i]) ==
				NULL &&
			    lstat(plan->trees.items[i], &st) == 0)
				record_put_grant(&judge->record,
				    &(struct grant){
					.path = plan->trees.items[i],
					.kind = GRANT_WRITE,
					.phase = PHASE_DONE,
					.folder = S_ISDIR(st.st_mode)
					    ? st.st_ino
					    : 0 });
	}
	strings_add_all(&judge->trees, strings_words(&plan->trees));
	judge_open(judge, NULL);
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
settled_since(const struct upkeep *upkeep, const char *tree)
{
	const struct grant *grant = record_grant(&upkeep->judge.record, tree);

	if (grant == NULL || !upkeep->plan->walls.account ||
	    grant->settled > time_now().tv_sec ||
	    grant->basis != judge_basis(&upkeep->judge, tree))
		return 0;
	return grant->settled;
}

/* Saving that costs more than reading the ACLs of a small tree again. */
static void
note_settled(struct upkeep *upkeep, const struct sweep *sweep, const char *tree,
    time_t began)
{
	struct judge *judge = &upkeep->judge;
	const uint32_t basis = judge_basis(judge, tree);

	if (judge->accountless ||
	    sweep->tallies[SEEN] - sweep->tallies[SKIMMED] < WORTH_SKIMMING)
		return;
	record_edit(&judge->record);

	struct grant *grant = record_grant(&judge->record, tree);

	if (grant != NULL) {
		grant->settled = began;
		grant->basis = basis;
	}
	record_commit(&judge->record);
	judge_update(judge);
}

static void
begin_tree(struct upkeep *upkeep, const char *tree)
{
	AUTO_CLOSE int lock = sweep_lock(&upkeep->judge, tree);
	AUTO_SWEEP struct sweep sweep = SWEEP(&upkeep->judge, &upkeep->guards);

	/* The filesystem's clock may be a tick behind. */
	const time_t began = time_now().tv_sec - 1;

	judge_update(&upkeep->judge);
	refuse_closed(&upkeep->judge, tree);
	sweep.settled = settled_since(upkeep, tree);
	sweep.alone = is_alone(tree);
	sweep.hand_back = sweep.alone && upkeep->plan->walls.account;
	sweep.doing = "applying the deny list";
	sweep.watch = on_folder;
	sweep.observe = on_sighting;
	sweep.context = upkeep;
	sweep_path(&sweep, tree, ALL_LEVELS);
	sweep_record(&sweep, tree);
	if (!report_failures(&sweep))
		die("%s is not as the deny list wants it; mend that and try again",
		    tree);
	note_settled(upkeep, &sweep, tree, began);
	keep_results(upkeep, &sweep);
	upkeep->touched |= sweep.tallies[RUNNERS] > 0;
}

void
upkeep_begin(struct upkeep *upkeep, const struct plan *plan)
{
	*upkeep = (struct upkeep){
		.plan = plan, .judge = NO_JUDGE, .guards = NO_GUARDS
	};
	upkeep->guards.placeholders =
	    plan->options.inner_sandbox || !plan->walls.confinement;
	open_judge(upkeep);
	git_upkeep_begin(&upkeep->git, plan, &upkeep->guards);
	watch_open(&upkeep->watch);
	for (size_t i = 0; i < plan->trees.count; i++)
		begin_tree(upkeep, plan->trees.items[i]);
	if (upkeep->watch.full)
		warning(
		    "there are too many folders to watch, so files that you add to some stay closed "
		    "until the next launch; %s",
		    watch_advice());
	summary_set_aside(&upkeep->guards, upkeep->plan->project);
	upkeep->touched |= upkeep->watch.full || upkeep->watch.names_only;
	upkeep->started = upkeep->guards.fresh = time_now();
	upkeep->guards.in_session = true;
	git_upkeep_start(&upkeep->git, upkeep->started);
	/* Another launch may know rules that were added after this one. */
	upkeep->judge.cautious = true;
}

static const char *
tree_of(const struct upkeep *upkeep, const char *path)
{
	const struct strings *trees = &upkeep->plan->trees;

	for (size_t i = 0; i < trees->count; i++)
		if (path_within(path, trees->items[i]))
			return trees->items[i];
	return NULL;
}

static int
lock_tree(struct upkeep *upkeep, const char *tree)
{
	const int lock = sweep_lock(&upkeep->judge, tree);
	struct stat st;

	if (loans_at(&upkeep->plan->loans, tree) == NULL &&
	    lstat(tree, &st) == -1)
		die_errno("ending the session: %s", tree);
	if (!upkeep->judge.accountless &&
	    record_outdated(&upkeep->judge.record))
		judge_update(&upkeep->judge);
	return lock;
}

static void
attend_tree(
    struct upkeep *upkeep, const char *tree, const struct changes *changes)
{
	AUTO_CLOSE int lock = lock_tree(upkeep, tree);
	AUTO_SWEEP struct sweep sweep = SWEEP(&upkeep->judge, &upkeep->guards);
	AUTO_STRINGS struct strings written = { 0 };
	const char *whole = NULL;

	sweep.watch = on_folder;
	sweep.observe = on_sighting;
	sweep.context = upkeep;
	for (size_t i = 0; i < changes->paths.count; i++) {
		const char *path = changes->paths.items[i];
		const int64_t kind = table_get(&changes->kinds, path);

		if (!path_within(path, tree) ||
		    (whole != NULL && path_within(path, whole)))
			continue;
		if (kind == CHANGE_SEEN) {
			strings_add(&written, path);
			continue;
		}
		if (kind & CHANGE_TREE)
			whole = path;
		sweep.patient = (kind & CHANGE_RENAMED) == 0;
		sweep_path(&sweep, path, kind & CHANGE_TREE ? ALL_LEVELS : 0);
	}
	sweep.patient = true;
	if (written.count > 0)
		sweep_paths(&sweep, strings_words(&written), 0);
	sweep_record(&sweep, NULL);
	keep_results(upkeep, &sweep);
}

static bool
has_news(const struct upkeep *upkeep)
{
	struct pollfd news = { .fd = upkeep->watch.fd, .events = POLLIN };

	return poll(&news, 1, 0) != 0;
}

bool
upkeep_may_rest(struct upkeep *upkeep)
{
	const bool routine = upkeep->runners > 0 && upkeep->others == 0;

	upkeep->runners = upkeep->others = 0;
	return routine;
}

int
upkeep_sleep(struct upkeep *upkeep)
{
	const bool mirroring = mirrors_update();

	upkeep->behind = has_news(upkeep);
	return upkeep->later.count > 0 || mirroring ? LOOK_AGAIN_MS : -1;
}

/* Nothing happened while we slept, so an older file has been seen already. */
void
upkeep_wake(struct upkeep *upkeep)
{
	struct timespec fresh = time_now();

	fresh.tv_sec -= SAVING_SECONDS;
	if (!upkeep->behind && is_later(fresh, upkeep->started))
		upkeep->guards.fresh = fresh;
}

void
upkeep_attend(struct upkeep *upkeep)
{
	const struct strings *trees = &upkeep->plan->trees;

	struct changes changes = { 0 };

	for (size_t i = 0; i < upkeep->later.count; i++)
		changes_add(&changes, upkeep->later.items[i], CHANGE_SEEN);
	strings_free(&upkeep->later);
	watch_read(&upkeep->watch, &changes);
	for (size_t i = 0; i < trees->count && changes.lost; i++)
		changes_add(&changes, trees->items[i], CHANGE_TREE);
	/* What happened in a folder while it was closed could not be seen to.
	 */
	for (size_t i = 0; i < changes.paths.count; i++) {
		if (table_get(&upkeep->closed, changes.paths.items[i]) == 0)
			continue;
		table_set(&upkeep->closed, changes.paths.items[i], 0);
		changes_add(&changes, changes.paths.items[i], CHANGE_TREE);
	}
	strings_sort(&changes.paths);
	for (size_t i = 0; i < trees->count && changes.paths.count > 0; i++)
		attend_tree(upkeep, trees->items[i], &changes);
	for (size_t i = 0; i < changes.paths.count; i++)
		upkeep->touched |= after(path_name(changes.paths.items[i]),
				       GIT_SESSION_CONFIG) == NULL;

	changes_free(&changes);
}

void
upkeep_send_pins(struct upkeep *upkeep, int channel)
{
	AUTO_STRINGS struct strings words = { 0 };

	git_files_send(&upkeep->git.files, upkeep->plan, channel);
	for (unsigned pin = 0; pin < PINS; pin++) {
		strings_sort(&upkeep->pins[pin]);
		for (size_t i = 0; i < upkeep->pins[pin].count; i++) {
			strings_addf(&words, "%u", pin);
			strings_add(&words, upkeep->pins[pin].items[i]);
		}
		strings_free(&upkeep->pins[pin]);
	}
	if (words.count > 0 &&
	    message_send(channel, MSG_PIN, strings_words(&words), -1) == -1 &&
	    errno != EPIPE && errno != ECONNRESET)
		die_errno("cannot pin the denied files");
}

struct question {
	const struct stat *st;
	bool allowed;
};

static void
answer(const struct sighting *seen, void *context)
{
	struct question *question = context;

	if (same_file(&seen->node->st, question->st))
		question->allowed = seen->ruling->access == ACCESS_WRITE &&
		    seen->guard < GUARD_CHECKED &&
		    (seen->outcome == RIGHTS_SAME ||
			seen->outcome == RIGHTS_CHANGED);
}

bool
upkeep_allows(struct upkeep *upkeep, const char *path, const struct stat *st,
    bool patient)
{
	const char *tree = tree_of(upkeep, path);

	if (tree == NULL)
		return false;

	AUTO_CLOSE int lock = lock_tree(upkeep, tree);
	AUTO_SWEEP struct sweep sweep = SWEEP(&upkeep->judge, &upkeep->guards);
	struct question question = { st, false };

	sweep.patient = patient;
	sweep.observe = answer;
	sweep.context = &question;
	sweep_path(&sweep, path, 0);
	sweep_record(&sweep, NULL);
	keep_results(upkeep, &sweep);
	return question.allowed;
}

static void
end_tree(struct upkeep *upkeep, const char *tree, struct summary *summary)
{
	AUTO_CLOSE int lock = lock_tree(upkeep, tree);
	AUTO_SWEEP struct sweep sweep = SWEEP(&upkeep->judge, &upkeep->guards);

	sweep.alone = is_alone(tree);
	sweep.hand_back = sweep.alone && upkeep->plan->walls.account;
	sweep.settled = settled_since(upkeep, tree);
	sweep.doing = "handing files back";
	sweep.observe = summary_observe;
	sweep.context = summary;
	sweep_path(&sweep, tree, ALL_LEVELS);
	sweep_record(&sweep, NULL);
	if (sweep.hand_back)
		report_runners(&sweep);
	report_failures(&sweep);
}

void
upkeep_end(struct upkeep *upkeep, int *session)
{
	const struct strings *trees = &upkeep->plan->trees;
	struct summary summary = { .since = upkeep->started,
		.project = upkeep->plan->project };

	upkeep->touched |= has_news(upkeep);
	mirrors_update();
	/* Otherwise our exit does it, when nobody waits: it takes 15 ms. */
	if (upkeep->touched)
		upkeep_close(upkeep);
	session_leave(session);
	git_upkeep_end(&upkeep->git);
	for (size_t i = 0; i < trees->count && upkeep->touched; i++)
		end_tree(upkeep, trees->items[i], &summary);
	if (upkeep->plan->walls.account)
		loans_end();
	summary_print(&summary);
	summary_set_aside(&upkeep->guards, upkeep->plan->project);
}

void
upkeep_close(struct upkeep *upkeep)
{
	watch_close(&upkeep->watch);
}
