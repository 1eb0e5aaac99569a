/* Reconciling what changes while the session runs. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>

#include "access/guard/hold.h"
#include "access/judge/package_settings.h"
#include "access/judge/private_data.h"
#include "access/ownership/denied_copy.h"
#include "access/reconcile/tree.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/message.h"
#include "git/folder.h"
#include "git/parts.h"
#include "runner/monitor/monitor.h"

#define LOOK_AGAIN_MS 100
/* With more held files than this, each is looked at less often. */
#define HELD_PER_LOOK 500
/* A launch makes events at each folder, which must not overflow the queue. */
#define FOLDERS_PER_READ 512
/* With more changes than this in a round, the guarded ones go first. */
#define QUEUE_SHORT 16

static void
read_changes(struct monitor *monitor, struct changes *changes)
{
	if (watch_read(&monitor->watch, changes) == -1)
		guards_fail(&monitor->guards,
		    format(WATCH_FAILURE ": %s", strerror(errno)));
}

static enum watched
on_folder(const struct node *folder, void *context)
{
	struct monitor *monitor = context;

	if (monitor->watch.launching &&
	    ++monitor->watched % FOLDERS_PER_READ == 0)
		read_changes(monitor, &monitor->news);
	return watch_add(&monitor->watch, folder);
}

static void
on_result(const struct result *seen, void *context)
{
	struct monitor *monitor = context;

	if (owned_by_runner(seen->node))
		monitor->runners++;
	else
		monitor->others++;
	if (seen->ruling->access >= ACCESS_READ &&
	    table_get(&monitor->covered, seen->node->path) != 0) {
		table_set(&monitor->covered, seen->node->path, 0);
		strings_add(&monitor->pins[PIN_LIFT], seen->node->path);
	}
	if (monitor->watch.launching && seen->outcome == RIGHTS_CHANGED &&
	    (seen->ruling->reason == BY_KEY ||
		seen->ruling->reason == BY_TOKEN))
		say("%s holds a %s, so it is denied now; claude-safe-grant-access opens it",
		    seen->node->path,
		    seen->ruling->reason == BY_KEY ? "private key" : "token");
	git_monitor_observe(&monitor->git, seen);
	saver_observe(seen, &monitor->saver);
}

const struct job *
monitor_job(const struct monitor *monitor, const struct job *job)
{
	return monitor->plan->walls.account ? job : &no_account_job;
}

void
monitor_follow(struct monitor *monitor, struct pass *pass)
{
	pass->copies = &monitor->copies;
	pass->watch = on_folder;
	pass->observe = on_result;
	pass->context = monitor;
}

void
monitor_keep(struct monitor *monitor, const struct pass *pass)
{
	if (!monitor->plan->walls.confinement && pass->pins[PIN_MASK].count > 0)
		die("no ACL can deny %s, and there is no view to hide it; make it yours, or drop --no-confine",
		    pass->pins[PIN_MASK].items[0]);
	for (size_t i = 0; i < PINS && monitor->plan->walls.confinement; i++)
		strings_add_all(
		    &monitor->pins[i], strings_words(&pass->pins[i]));
	for (size_t i = 0; i < pass->closed.count; i++)
		table_set(&monitor->closed, pass->closed.items[i], 1);
	for (size_t i = 0; i < pass->later.count; i++)
		strings_add(&monitor->later, pass->later.items[i]);
	if (monitor->saved)
		git_monitor_update(&monitor->git, &monitor->pins[PIN_READ]);
}

static const char *
tree_of(const struct monitor *monitor, const char *path)
{
	const struct strings *trees = &monitor->plan->trees;

	for (size_t i = 0; i < trees->count; i++)
		if (path_within(path, trees->items[i]))
			return trees->items[i];
	return NULL;
}

int
monitor_lock(struct monitor *monitor, const char *tree)
{
	const int lock = tree_lock(&monitor->judge, tree);
	struct stat st;

	if (session_grants_at(&monitor->plan->session_grants, tree) == NULL &&
	    lstat(tree, &st) == -1)
		die_errno("ending the session: %s", tree);
	if (!monitor->judge.accountless &&
	    record_outdated(&monitor->judge.record))
		judge_update(&monitor->judge);
	return lock;
}

/* This judges by the name alone, which is enough to choose what goes first. */
static bool
may_be_guarded(const struct monitor *monitor, char *path)
{
	const struct node node = { .path = path, .name = path_name(path) };
	AUTO_FREE char *folder = path_parent(path);

	return words_have(git_part_names, node.name) ||
	    judge_rule(&monitor->judge, RULE_GUARD, &node) != NULL ||
	    judge_guards_below(&monitor->judge, path) ||
	    table_get(&monitor->guards.led_to, path) != LEAD_NONE ||
	    table_get(&monitor->guards.careful, folder) != 0;
}

static void
attend_guarded_first(struct monitor *monitor, struct pass *pass,
    const char *tree, const struct changes *changes)
{
	pass->patient = true;
	for (size_t i = 0; i < changes->paths.count; i++) {
		char *path = changes->paths.items[i];
		const int64_t kind = table_get(&changes->kinds, path);

		if (path_below(path, tree) && may_be_guarded(monitor, path))
			reconcile_tree(pass, path, kind & CHANGE_TREE ? 1 : 0);
	}
}

static void
attend_tree(
    struct monitor *monitor, const char *tree, const struct changes *changes)
{
	AUTO_CLOSE int lock = monitor_lock(monitor, tree);
	AUTO_PASS struct pass pass =
	    NEW_PASS(monitor_job(monitor, &session_job), &monitor->judge,
		&monitor->guards);
	AUTO_STRINGS struct strings written = { 0 };
	const char *whole = NULL;

	monitor_follow(monitor, &pass);
	if (changes->paths.count > QUEUE_SHORT)
		attend_guarded_first(monitor, &pass, tree, changes);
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
		pass.patient = (kind & CHANGE_RENAMED) == 0;
		reconcile_tree(
		    &pass, path, kind & CHANGE_TREE ? ALL_LEVELS : 0);
	}
	pass.patient = true;
	if (written.count > 0)
		reconcile_trees(&pass, strings_words(&written), 0);
	pass_save(&pass, NULL);
	monitor_keep(monitor, &pass);
}

bool
monitor_has_news(const struct monitor *monitor)
{
	struct pollfd news = { .fd = monitor->watch.fd, .events = POLLIN };

	return monitor->news.paths.count > 0 || monitor->news.lost ||
	    poll(&news, 1, 0) != 0;
}

bool
monitor_may_rest(struct monitor *monitor)
{
	const bool routine = monitor->runners > 0 && monitor->others == 0;

	monitor->runners = monitor->others = 0;
	return routine;
}

int
monitor_sleep(struct monitor *monitor)
{
	const bool copying = denied_copies_update(&monitor->copies);

	if (monitor_has_news(monitor))
		return 0;
	return monitor->later.count > 0 || copying ||
		table_size(&monitor->guards.held) > 0
	    ? LOOK_AGAIN_MS
	    : -1;
}

/* Adds the whole folders that a change to one path calls into question. */
static void
widen(struct monitor *monitor, struct changes *changes, const char *path)
{
	/* Changes in a folder that could not be entered were missed. */
	if (table_get(&monitor->closed, path) != 0) {
		table_set(&monitor->closed, path, 0);
		changes_add(changes, path, CHANGE_TREE);
	}
	/*
	 * A pin goes when its file is removed, so the session could make a new
	 * file there.
	 */
	if (table_get(&monitor->guards.pinned, path) != 0 && !exists(path))
		table_set(&monitor->guards.pinned, path, 0);
	if (marks_private_data(path_name(path))) {
		AUTO_FREE char *folder = path_parent(path);

		changes_add(changes, folder, CHANGE_TREE);
	}
}

void
monitor_attend(struct monitor *monitor)
{
	const struct strings *trees = &monitor->plan->trees;
	struct changes changes = monitor->news;

	monitor->news = (struct changes){ 0 };
	if (now_ms() - monitor->polled_ms >= LOOK_AGAIN_MS *
		(1 +
		    (int64_t)table_size(&monitor->guards.held) /
			HELD_PER_LOOK)) {
		held_changes(&monitor->guards, &monitor->later);
		monitor->polled_ms = now_ms();
	}
	for (size_t i = 0; i < monitor->later.count; i++)
		changes_add(&changes, monitor->later.items[i], CHANGE_SEEN);
	strings_free(&monitor->later);
	read_changes(monitor, &changes);
	for (size_t i = 0; i < trees->count && changes.lost; i++)
		changes_add(&changes, trees->items[i], CHANGE_TREE);
	for (size_t i = 0; i < changes.paths.count; i++)
		widen(monitor, &changes, changes.paths.items[i]);
	strings_sort(&changes.paths);
	for (size_t i = 0; i < trees->count && changes.paths.count > 0; i++)
		attend_tree(monitor, trees->items[i], &changes);
	for (size_t i = 0; i < changes.paths.count; i++)
		monitor->touched |= after(path_name(changes.paths.items[i]),
					GIT_SESSION_CONFIG) == NULL;
	changes_free(&changes);
}

/* These are the only bytes of a denied file that ever reach a session. */
static char *
stand_in_text(const struct monitor *monitor, const char *path)
{
	const struct denial *denial =
	    denial_at(&monitor->judge.record.denials, path);
	AUTO_FREE char *text = is_package_settings(path_name(path)) &&
		(denial == NULL || !denial->named)
	    ? read_beneath(AT_FDCWD, path, PACKAGE_SETTINGS_MAX, NULL)
	    : NULL;

	return harmless_lines(text != NULL ? text : "");
}

static void
add_pin(struct monitor *monitor, struct strings *words, enum pin pin,
    const char *path)
{
	strings_addf(words, "%u", pin);
	strings_add(words, path);
	strings_take(words,
	    pin >= PIN_COVER ? stand_in_text(monitor, path) : xstrdup(""));
	if (pin >= PIN_COVER)
		table_set(&monitor->covered, path, 1);
}

void
monitor_take_pins(struct monitor *monitor, struct strings *words)
{
	for (unsigned pin = 0; pin < PINS; pin++) {
		strings_sort(&monitor->pins[pin]);
		for (size_t i = 0; i < monitor->pins[pin].count; i++)
			add_pin(
			    monitor, words, pin, monitor->pins[pin].items[i]);
		strings_free(&monitor->pins[pin]);
	}
}

void
monitor_send_pins(struct monitor *monitor, int channel)
{
	AUTO_STRINGS struct strings words = { 0 };

	git_files_send(&monitor->git.files, monitor->plan, channel);
	monitor_take_pins(monitor, &words);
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
answer(const struct result *seen, void *context)
{
	struct question *question = context;

	if (same_file(&seen->node->st, question->st))
		question->allowed = seen->ruling->access == ACCESS_WRITE &&
		    seen->guard < GUARD_ACCEPTED &&
		    (seen->outcome == RIGHTS_SAME ||
			seen->outcome == RIGHTS_CHANGED);
}

bool
monitor_allows(struct monitor *monitor, const char *path, const struct stat *st,
    bool patient)
{
	const char *tree = tree_of(monitor, path);

	if (tree == NULL)
		return false;

	AUTO_CLOSE int lock = monitor_lock(monitor, tree);
	AUTO_PASS struct pass pass = NEW_PASS(monitor_job(monitor, &update_job),
	    &monitor->judge, &monitor->guards);
	struct question question = { st, false };

	pass.copies = &monitor->copies;
	pass.patient = patient;
	pass.observe = answer;
	pass.context = &question;
	reconcile_tree(&pass, path, 0);
	pass_save(&pass, NULL);
	monitor_keep(monitor, &pass);
	return question.allowed;
}

void
monitor_close(struct monitor *monitor)
{
	watch_close(&monitor->watch);
}
