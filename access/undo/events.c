#include <sys/stat.h>

#include <errno.h>
#include <string.h>

#include "access/undo/difference.h"
#include "access/undo/events.h"
#include "access/undo/git_paths.h"
#include "access/undo/refs.h"
#include "base/file.h"
#include "base/say.h"

#define EXAMPLES_MAX 4

enum {
	ADDED,
	CHANGED,
	DELETED,
	WAYS
};

struct counts {
	size_t files[WAYS], folders, of_git;
	bool fifo_in_git; /* git would wait at it */
	struct strings examples;
};

static size_t
depth_of(const char *path)
{
	size_t depth = 0;

	for (; (path = strchr(path, '/')) != NULL; path++)
		depth++;
	return depth;
}

/* The files nearest the top say more than those of a build or a package. */
static void
keep_example(struct strings *examples, const char *path)
{
	size_t deepest = 0;

	if (examples->count < EXAMPLES_MAX) {
		strings_add(examples, path);
		return;
	}
	for (size_t i = 1; i < examples->count; i++)
		if (depth_of(examples->items[i]) >=
		    depth_of(examples->items[deepest]))
			deepest = i;
	if (depth_of(path) < depth_of(examples->items[deepest]))
		strings_put(examples, deepest, xstrdup(path));
}

/* A folder that was left out counts as one file, and only when it is lost. */
static void
count(struct counts *counts, const struct difference *difference)
{
	const struct version *old = difference->old, *new = difference->new;
	const bool was_file = old != NULL &&
	    (!version_is_folder(old) ||
		(!version_is_saved(old) && !version_is_folder(new)));
	const bool is_file = new != NULL && !version_is_folder(new);

	if (!was_file && !is_file) {
		counts->folders += old != NULL || version_is_saved(new);
		return;
	}
	counts->files[!was_file ? ADDED : is_file ? CHANGED : DELETED]++;
	keep_example(&counts->examples, difference->path);
}

static void
tell_files(struct counts *counts, struct strings *parts)
{
	static const char *const ways[WAYS] = { "added", "changed", "deleted" };
	size_t all = 0;

	for (size_t i = 0; i < WAYS; i++) {
		const size_t number = counts->files[i];

		if (number > 0 && all == 0)
			strings_addf(parts, "%zu file%s %s", number,
			    plural(number), ways[i]);
		else if (number > 0)
			strings_addf(parts, "%zu %s", number, ways[i]);
		all += number;
	}
	if (all == 0 && counts->folders > 0)
		strings_addf(parts, "%zu folder%s changed", counts->folders,
		    plural(counts->folders));
	if (all == 0)
		return;
	strings_sort(&counts->examples);

	AUTO_FREE char *names = strings_join(&counts->examples, ", ");

	strings_put(parts, parts->count - 1,
	    format("%s (%s%s)", parts->items[parts->count - 1], names,
		all > counts->examples.count ? ", ..." : ""));
}

static void
tell_git(const struct backup *backup, const struct event *event,
    struct range range, const struct counts *counts, struct strings *parts)
{
	const char *repository = event->repository;
	json_auto_t *old = refs_at(
	    backup, repository, (struct moment){ .save = range.before });
	json_auto_t *new =
	    refs_at(backup, repository, (struct moment){ .save = range.after });
	AUTO_STRINGS struct strings moves = { 0 };
	const size_t gone = refs_compare(old, new, &moves);
	const struct commits commits = counts->fifo_in_git
	    ? (struct commits){ 0 }
	    : commits_made(backup, repository, range, old, new);

	if (commits.all > 0)
		strings_addf(parts, "%zu commit%s made", commits.all,
		    plural(commits.all));
	if (commits.bare > 0 && event->you_sign)
		strings_addf(parts, "%zu unsigned", commits.bare);
	if (gone > 0)
		strings_addf(
		    parts, "%zu git ref%s deleted", gone, plural(gone));
	if (commits.all + gone == 0)
		strings_addf(
		    parts, "%zu of git's own files changed", counts->of_git);
}

/* git appends to a log in place, so it does not show who moved the ref. */
static bool
counts_in_git(const struct backup *backup, const struct difference *difference)
{
	const struct version *old = difference->old, *new = difference->new;

	if (old == NULL && version_is_folder(new))
		return false;
	if (strstr(difference->path, "/logs/") != NULL && new != NULL &&
	    (old == NULL || new->size > old->size))
		return false;
	return !same_staging(backup, old, new);
}

char *
changes_summary(
    const struct backup *backup, const struct event *event, struct range range)
{
	AUTO_STRINGS struct strings parts = { 0 };
	struct counts counts = { 0 };
	struct difference difference;

	for (size_t at = 0; range.before != range.after &&
	     difference_next(backup, range, &at, &difference);) {
		if (difference.yours)
			continue;
		if (git_folder_length(difference.path) == 0) {
			count(&counts, &difference);
			continue;
		}
		counts.of_git += counts_in_git(backup, &difference);
		counts.fifo_in_git |=
		    difference.new != NULL &&S_ISFIFO(difference.new->mode);
	}
	tell_files(&counts, &parts);
	strings_free(&counts.examples);
	if (counts.of_git > 0)
		tell_git(backup, event, range, &counts, &parts);
	return parts.count > 0 ? strings_join(&parts, ", ") : NULL;
}

/* A session may have had a hand in a file that looks like your work. */
static bool
may_have_lost_work(const struct backup *backup, struct range range)
{
	struct difference found;

	for (size_t at = 0; difference_next(backup, range, &at, &found);)
		if (found.yours && found.old != NULL &&
		    !version_has(found.old, MARK_CLOSED))
			return true;
	return false;
}

bool
event_end(struct backup *backup, struct event *event)
{
	event->range.after = backup->list.save;
	event->ended = time_now();
	event->summary = changes_summary(backup, event, event->range);
	if (event->summary == NULL && !may_have_lost_work(backup, event->range))
		timeline_drop(&backup->timeline, backup->fd, event);
	else if (event_write(backup->fd, event) == -1)
		return say_error("%s: %s", backup->path, strerror(errno));
	return true;
}
