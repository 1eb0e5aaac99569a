#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "access/commands/undo.h"
#include "access/grants/refresh.h"
#include "access/grants/revoke.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "access/undo/difference.h"
#include "access/undo/events.h"
#include "access/undo/records.h"
#include "access/undo/restore.h"
#include "access/undo/save.h"
#include "base/copy.h"
#include "base/file.h"
#include "base/say.h"
#include "git/skip.h"
#include "policy/open_trees.h"

static const struct event *
newest(const struct backup *backup)
{
	return &backup->timeline.items[backup->timeline.count - 1];
}

static struct strings
trees_of(const struct backup *backup)
{
	const char *repository = newest(backup)->repository;
	struct strings trees = { 0 };

	strings_add(&trees, backup->project);
	if (repository != NULL && exists(repository))
		strings_add(&trees, repository);
	return trees;
}

static void
refuse_during_session(const struct strings *trees)
{
	for (size_t i = 0; i < trees->count; i++)
		if (!check_no_session(trees->items[i]))
			exit(1);
}

static bool
reconcile(const struct strings *trees)
{
	bool done = true;

	for (size_t i = 0; i < trees->count; i++) {
		done = refresh_project(trees->items[i]) && done;
		git_skip_undo(trees->items[i]);
	}
	return done;
}

/* Undo removes only what it has saved, so no total may hold this save back. */
static void
save_present(struct backup *backup, const struct strings *trees)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;

	judge_open_projects(&judge, trees);

	const struct save how = { .judge = &judge,
		.repository = trees->count > 1 ? trees->items[1] : NULL,
		.file_max = newest(backup)->file_max,
		.total_max = UINT64_MAX,
		.alone = true };

	if (!save_project(backup, &how) || !backup_commit(backup))
		die("undo changes only what it has saved; mend that, and run it again");
}

/* Whether the event is an undo, and was asked for in the same way. */
static bool
resumes(const struct event *event, struct choice *choice)
{
	if (event->launches > 0 ||
	    (choice->number != 0 && choice->number != event->undoes) ||
	    !strings_equal(&choice->paths, &event->paths))
		return false;
	choice->number = event->undoes;
	return true;
}

void
undo_prepare(struct backup *backup, struct choice *choice)
{
	AUTO_STRINGS struct strings trees = trees_of(backup);
	struct event *event = timeline_unfinished(&backup->timeline);

	refuse_during_session(&trees);
	if (event != NULL && event_is_running(backup->fd, event))
		die("a session here is still ending; try again in a moment");
	/* Its failures have been named, and an undo may be what mends them. */
	(void)reconcile(&trees);
	save_present(backup, &trees);
	if (event == NULL || resumes(event, choice))
		return;
	event->broken = true;
	if (!event_end(backup, event))
		exit(1);
}

static bool
has_changed(const struct backup *backup, const struct event *event,
    const struct strings *paths)
{
	struct difference found;

	for (size_t at = 0; difference_next(backup, event->range, &at, &found);)
		if (is_chosen(paths, found.path))
			return true;
	return false;
}

/*
 * Each command takes back its own undo when it is run again. The undo of a few
 * paths does not stand in the way of undoing the rest.
 */
static bool
is_the_default(const struct backup *backup, const struct event *event,
    const struct strings *paths)
{
	if (event->range.after == 0 ||
	    (event->paths.count > 0 && !strings_equal(paths, &event->paths)))
		return false;
	return has_changed(backup, event, paths);
}

const struct event *
undo_choose(const struct backup *backup, const struct choice *choice)
{
	const struct event *event =
	    timeline_find(&backup->timeline, choice->number);

	if (choice->number != 0 && event == NULL)
		die("there is no session %" PRIu32
		    " here; see claude-safe-undo --list",
		    choice->number);
	if (event != NULL && event->range.after == 0)
		die("session %" PRIu32 " has not ended", choice->number);
	for (size_t i = backup->timeline.count; i > 0 && event == NULL; i--)
		if (is_the_default(
			backup, &backup->timeline.items[i - 1], &choice->paths))
			event = &backup->timeline.items[i - 1];
	if (event == NULL)
		die("no session that is kept has changed %s",
		    choice->paths.count > 0 ? "those paths" : backup->project);
	return event;
}

/* The plan points at an event, so the timeline in memory must not grow yet. */
static void
record_undo(const struct backup *backup, const struct undo *undo)
{
	const struct event *last = newest(backup);
	const struct event event = { .number = last->number + 1,
		.range.before = backup->list.save,
		.began = time_now(),
		.undoes = undo->event->number,
		.paths = *undo->paths,
		.repository = last->repository,
		.file_max = last->file_max };

	if ((last->range.after != 0 && event_write(backup->fd, &event) == -1) ||
	    flush_volume(backup->fd) == -1)
		die_errno("%s", backup->path);
}

/*
 * A launch waits for the project's lock. The trees are marked as open, so the
 * next pass compares their guarded files with those that you accepted.
 */
static size_t
restore(const struct backup *backup, const struct undo *undo,
    const struct strings *trees)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;

	judge_open_projects(&judge, trees);

	AUTO_CLOSE int lock = tree_lock(&judge, backup->project);

	refuse_during_session(trees);
	record_undo(backup, undo);
	for (size_t i = 0; i < trees->count; i++)
		tree_open(trees->items[i],
		    judge.accountless ? OPEN_WITHOUT_ACCOUNT : OPEN_TO_RUNNER);
	drop_proposals(undo);

	const size_t failures = undo_restore(undo, &judge);

	return failures +
	    (failures == 0 && !judge.accountless && !forget_denials(undo));
}

static void
end_undo(struct backup *backup, const struct strings *trees)
{
	timeline_free(&backup->timeline);
	if (timeline_load(&backup->timeline, backup->fd, backup->path) == -1)
		die_errno("%s", backup->path);

	struct event *event = timeline_unfinished(&backup->timeline);

	if (event == NULL)
		die("%s has been changed meanwhile", backup->path);

	const uint32_t number = event->number;

	save_present(backup, trees);
	if (!event_end(backup, event))
		exit(1);
	if (timeline_find(&backup->timeline, number) != NULL)
		say("done; to take this undo back: claude-safe-undo --session %" PRIu32,
		    number);
}

/* After a failure the undo stays unfinished, so the next run goes on with it.
 */
bool
undo_carry_out(struct backup *backup, const struct undo *undo)
{
	AUTO_STRINGS struct strings trees = trees_of(backup);
	const size_t failures = restore(backup, undo, &trees);
	const bool reconciled = reconcile(&trees);

	if (failures == 0)
		end_undo(backup, &trees);
	else
		say("%zu path%s not restored; mend that, and run the same command again, which goes on from here",
		    failures, failures == 1 ? " was" : "s were");
	report_held(strings_words(&trees));
	return failures == 0 && reconciled;
}
