/* What changes while the session runs. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "access/denied_copy.h"
#include "access/git_folder.h"
#include "access/git_guard.h"
#include "access/hold.h"
#include "access/package_settings.h"
#include "access/private_data.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/message.h"
#include "runner/upkeep_parts.h"

#define LOOK_AGAIN_MS 100
/* With more held files than this, each is looked at less often. */
#define HELD_PER_LOOK 500
/* A launch makes events at each folder, which must not overflow the queue. */
#define FOLDERS_PER_READ 512
/* With more changes than this in a round, the guarded ones go first. */
#define QUEUE_SHORT 16

static enum watched
on_folder(const struct node *folder, void *context)
{
	struct upkeep *upkeep = context;

	if (upkeep->watch.launching &&
	    ++upkeep->watched % FOLDERS_PER_READ == 0)
		watch_read(&upkeep->watch, &upkeep->news);
	return watch_add(&upkeep->watch, folder);
}

static void
on_sighting(const struct sighting *seen, void *context)
{
	struct upkeep *upkeep = context;

	if (owned_by_runner(seen->node))
		upkeep->runners++;
	else
		upkeep->others++;
	if (seen->ruling->access >= ACCESS_READ &&
	    table_get(&upkeep->covered, seen->node->path) != 0) {
		table_set(&upkeep->covered, seen->node->path, 0);
		strings_add(&upkeep->pins[PIN_LIFT], seen->node->path);
	}
	git_upkeep_observe(&upkeep->git, seen);
}

void
upkeep_follow(struct upkeep *upkeep, struct sweep *sweep)
{
	sweep->for_session = true;
	sweep->watch = on_folder;
	sweep->observe = on_sighting;
	sweep->context = upkeep;
}

void
upkeep_keep(struct upkeep *upkeep, const struct sweep *sweep)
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

static const char *
tree_of(const struct upkeep *upkeep, const char *path)
{
	const struct strings *trees = &upkeep->plan->trees;

	for (size_t i = 0; i < trees->count; i++)
		if (path_within(path, trees->items[i]))
			return trees->items[i];
	return NULL;
}

int
upkeep_lock(struct upkeep *upkeep, const char *tree)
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

/* This goes by the name alone, which is enough to put them first. */
static bool
may_be_guarded(const struct upkeep *upkeep, char *path)
{
	const struct node node = { .path = path, .name = path_name(path) };
	AUTO_FREE char *folder = path_parent(path);

	return words_have(git_part_names, node.name) ||
	    judge_rule(&upkeep->judge, RULE_GUARD, &node) != NULL ||
	    judge_guards_below(&upkeep->judge, path) ||
	    table_get(&upkeep->guards.led_to, path) != LEAD_NONE ||
	    table_get(&upkeep->guards.careful, folder) != 0;
}

static void
attend_guarded_first(struct upkeep *upkeep, struct sweep *sweep,
    const char *tree, const struct changes *changes)
{
	sweep->patient = true;
	for (size_t i = 0; i < changes->paths.count; i++) {
		char *path = changes->paths.items[i];
		const int64_t kind = table_get(&changes->kinds, path);

		if (path_below(path, tree) && may_be_guarded(upkeep, path))
			sweep_path(sweep, path, kind & CHANGE_TREE ? 1 : 0);
	}
}

static void
attend_tree(
    struct upkeep *upkeep, const char *tree, const struct changes *changes)
{
	AUTO_CLOSE int lock = upkeep_lock(upkeep, tree);
	AUTO_SWEEP struct sweep sweep = SWEEP(&upkeep->judge, &upkeep->guards);
	AUTO_STRINGS struct strings written = { 0 };
	const char *whole = NULL;

	upkeep_follow(upkeep, &sweep);
	if (changes->paths.count > QUEUE_SHORT)
		attend_guarded_first(upkeep, &sweep, tree, changes);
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
	upkeep_keep(upkeep, &sweep);
}

bool
upkeep_has_news(const struct upkeep *upkeep)
{
	struct pollfd news = { .fd = upkeep->watch.fd, .events = POLLIN };

	return upkeep->news.paths.count > 0 || upkeep->news.lost ||
	    poll(&news, 1, 0) != 0;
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
	const bool copying = denied_copies_update();

	if (upkeep_has_news(upkeep))
		return 0;
	return upkeep->later.count > 0 || copying ||
		table_size(&upkeep->guards.held) > 0
	    ? LOOK_AGAIN_MS
	    : -1;
}

/* Adds the whole folders that a change to one path calls into question. */
static void
widen(struct upkeep *upkeep, struct changes *changes, const char *path)
{
	/* What happened in a closed folder could not be seen to. */
	if (table_get(&upkeep->closed, path) != 0) {
		table_set(&upkeep->closed, path, 0);
		changes_add(changes, path, CHANGE_TREE);
	}
	/* Its pin has gone with it, so the session could make the next one. */
	if (table_get(&upkeep->guards.pinned, path) != 0 && !exists(path))
		table_set(&upkeep->guards.pinned, path, 0);
	if (marks_private_data(path_name(path))) {
		AUTO_FREE char *folder = path_parent(path);

		changes_add(changes, folder, CHANGE_TREE);
	}
}

void
upkeep_attend(struct upkeep *upkeep)
{
	const struct strings *trees = &upkeep->plan->trees;
	struct changes changes = upkeep->news;

	upkeep->news = (struct changes){ 0 };
	if (now_ms() - upkeep->polled_ms >= LOOK_AGAIN_MS *
		(1 +
		    (int64_t)table_size(&upkeep->guards.held) /
			HELD_PER_LOOK)) {
		held_changes(&upkeep->guards, &upkeep->later);
		upkeep->polled_ms = now_ms();
	}
	for (size_t i = 0; i < upkeep->later.count; i++)
		changes_add(&changes, upkeep->later.items[i], CHANGE_SEEN);
	strings_free(&upkeep->later);
	watch_read(&upkeep->watch, &changes);
	for (size_t i = 0; i < trees->count && changes.lost; i++)
		changes_add(&changes, trees->items[i], CHANGE_TREE);
	for (size_t i = 0; i < changes.paths.count; i++)
		widen(upkeep, &changes, changes.paths.items[i]);
	strings_sort(&changes.paths);
	for (size_t i = 0; i < trees->count && changes.paths.count > 0; i++)
		attend_tree(upkeep, trees->items[i], &changes);
	for (size_t i = 0; i < changes.paths.count; i++)
		upkeep->touched |= after(path_name(changes.paths.items[i]),
				       GIT_SESSION_CONFIG) == NULL;
	changes_free(&changes);
}

/* These are the only bytes of a denied file that ever reach a session. */
static char *
stand_in_text(const char *path)
{
	AUTO_FREE char *text = is_package_settings(path_name(path))
	    ? read_beneath(AT_FDCWD, path, PACKAGE_SETTINGS_MAX, NULL)
	    : NULL;

	return harmless_lines(text != NULL ? text : "");
}

static void
add_pin(struct upkeep *upkeep, struct strings *words, enum pin pin,
    const char *path)
{
	strings_addf(words, "%u", pin);
	strings_add(words, path);
	strings_take(
	    words, pin >= PIN_COVER ? stand_in_text(path) : xstrdup(""));
	if (pin >= PIN_COVER)
		table_set(&upkeep->covered, path, 1);
}

void
upkeep_send_pins(struct upkeep *upkeep, int channel)
{
	AUTO_STRINGS struct strings words = { 0 };

	git_files_send(&upkeep->git.files, upkeep->plan, channel);
	for (unsigned pin = 0; pin < PINS; pin++) {
		strings_sort(&upkeep->pins[pin]);
		for (size_t i = 0; i < upkeep->pins[pin].count; i++)
			add_pin(
			    upkeep, &words, pin, upkeep->pins[pin].items[i]);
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
		    seen->guard < GUARD_ACCEPTED &&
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

	AUTO_CLOSE int lock = upkeep_lock(upkeep, tree);
	AUTO_SWEEP struct sweep sweep = SWEEP(&upkeep->judge, &upkeep->guards);
	struct question question = { st, false };

	sweep.patient = patient;
	sweep.observe = answer;
	sweep.context = &question;
	sweep_path(&sweep, path, 0);
	sweep_record(&sweep, NULL);
	upkeep_keep(upkeep, &sweep);
	return question.allowed;
}

void
upkeep_close(struct upkeep *upkeep)
{
	watch_close(&upkeep->watch);
}
