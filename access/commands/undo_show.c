#include <sys/stat.h>

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "access/commands/diff.h"
#include "access/commands/undo_show.h"
#include "access/undo/checkouts.h"
#include "access/undo/copies.h"
#include "access/undo/difference.h"
#include "access/undo/git_paths.h"
#include "access/undo/records.h"
#include "access/undo/refs.h"
#include "base/say.h"

#define DIFF_MAX ((size_t)4 << 20)

static char *
kind_of(const struct event *event)
{
	if (event->launches == 0)
		return format("undo of %" PRIu32, event->undoes);
	return event->launches == 1
	    ? xstrdup("session")
	    : format("%" PRIu32 " sessions that overlapped", event->launches);
}

void
show_event(const struct backup *backup, const struct event *event)
{
	AUTO_FREE char *kind = kind_of(event);
	const char *what = event->summary;
	char when[32] = "";
	struct tm parts;

	if (localtime_r(&event->began.tv_sec, &parts) != NULL)
		strftime(when, sizeof(when), "%Y-%m-%d %H:%M", &parts);
	if (what == NULL && event->range.after != 0)
		what = "only changes that look like yours";
	else if (what == NULL)
		what = event_is_running(backup->fd, event) ? "still running"
							   : "interrupted";
	print("%-3" PRIu32 " %s  %s: %s%s", event->number, when, kind, what,
	    event->broken
		? "; its end was not seen, so this may include your later work"
		: "");
}

static char *
label(const char *path, const struct version *version)
{
	return format("%s%s", *path != '\0' ? path : ".",
	    version_is_folder(version) ? "/" : "");
}

static void
show_name(const struct difference *difference)
{
	const struct version *old = difference->old, *new = difference->new;
	AUTO_FREE char *name = label(difference->path, new != NULL ? new : old);
	const char *note = difference->yours		       ? " (by you)"
	    : !version_is_saved(old) || !version_is_saved(new) ? " (not saved)"
							       : "";

	if (old == NULL || new == NULL)
		print(
		    "%-8s%s%s", old == NULL ? "added" : "deleted", name, note);
	else if (old->mode != new->mode &&
	    (old->mode & S_IFMT) == (new->mode &S_IFMT))
		print("changed %s (mode %o -> %o)%s", name,
		    old->mode & ALLPERMS, new->mode &ALLPERMS, note);
	else
		print("changed %s%s", name, note);
}

/* False for a secret, and for what is too large or is not text. */
static bool
read_text(const struct backup *backup, const struct version *version,
    struct content *content)
{
	if (version == NULL || version_is_folder(version))
		return true;
	if ((version->marks & (MARK_DENIED | MARK_SECRET)) != 0 ||
	    (content->data = copy_read(backup->fd, version, DIFF_MAX)) == NULL)
		return false;
	content->length = (size_t)version->size;
	content->kind = S_ISLNK(version->mode) ? CONTENT_LINK
	    : version->mode & S_IXUSR	       ? CONTENT_PROGRAM
					       : CONTENT_FILE;
	return strlen(content->data) == content->length;
}

static void
show_text(const struct backup *backup, const struct difference *difference)
{
	AUTO_CONTENT struct content old = { 0 }, new = { 0 };
	AUTO_STRINGS struct strings lines = { 0 };

	if (same_content(difference->old, difference->new) ||
	    !read_text(backup, difference->old, &old) ||
	    !read_text(backup, difference->new, &new) ||
	    old.length + new.length == 0)
		return;
	diff_lines(difference->path, &old, &new, &lines);
	for (size_t i = 0; i < lines.count; i++)
		puts(lines.items[i]);
}

static void
add_moves(const struct backup *backup, const char *repository,
    struct moment from, struct moment to, struct strings *lines)
{
	json_auto_t *old = refs_at(backup, repository, from);
	json_auto_t *new = refs_at(backup, repository, to);
	AUTO_STRINGS struct strings moves = { 0 };

	refs_compare(old, new, &moves);
	strings_add_all(lines, strings_words(&moves));
}

/* git's own files are shown one by one only when a path names them. */
static bool
is_shown(const struct strings *paths, const char *path)
{
	if (git_folder_length(path) == 0)
		return true;
	return paths->count > 0 && !strings_has(paths, "");
}

void
show_differences(const struct backup *backup, const struct event *event,
    const struct strings *paths)
{
	AUTO_STRINGS struct strings moves = { 0 };
	struct difference found;
	size_t of_git = 0;

	for (size_t at = 0; difference_next(backup, event->range, &at, &found);)
		if (is_chosen(paths, found.path) && is_shown(paths, found.path))
			show_name(&found);
		else
			of_git += is_chosen(paths, found.path);
	if (of_git > 0) {
		print("changed %zu of git's own files", of_git);
		add_moves(backup, event->repository,
		    (struct moment){ .save = event->range.before },
		    (struct moment){ .save = event->range.after }, &moves);
	}
	for (size_t i = 0; i < moves.count; i++)
		print("%s", moves.items[i]);
	for (size_t at = 0; difference_next(backup, event->range, &at, &found);)
		if (is_chosen(paths, found.path) && is_shown(paths, found.path))
			show_text(backup, &found);
}

static void
describe_repair(const struct repair *repair, struct strings *lines)
{
	static const char *const why[ACTIONS] = {
		[KEEP_CHANGED_SINCE] = "it has been changed since",
		[KEEP_YOURS] = "you changed it during the session, it seems",
		[KEEP_IN_USE] = "it goes with work that is not the session's",
		[KEEP_UNSAVED] = "it is not saved, so only you can remove it",
		[KEEP_NO_COPY] =
		    "what was there was not saved, and cannot come back",
		[KEEP_NO_FOLDER] = "its folder has been replaced since",
		[KEEP_NOT_EMPTY] = "something in it stays",
	};
	AUTO_FREE char *name = label(repair->path,
	    repair->wanted != NULL ? repair->wanted : repair->now);

	if (repair->action <= REMOVE)
		strings_addf(lines, "%-8s%s",
		    repair->action == RESTORE ? "restore" : "remove", name);
	else
		strings_addf(lines, "%-8s%s (%s)",
		    repair->action == KEEP_NO_COPY ? "skip" : "keep", name,
		    why[repair->action]);
}

static void
describe_refs(const struct undo *undo, struct strings *lines)
{
	const struct backup *backup = undo->backup;
	const struct event *event = undo->event;
	const struct moment outcome = { .pick = undo_outcome, .context = undo };
	json_auto_t *old = refs_at(backup, event->repository,
	    (struct moment){ .save = event->range.before });
	json_auto_t *left = refs_at(backup, event->repository,
	    (struct moment){ .save = event->range.after });
	json_auto_t *back = refs_at(backup, event->repository, outcome);

	add_moves(backup, event->repository,
	    (struct moment){ .save = backup->list.save }, outcome, lines);
	if (undo->paths->count == 0)
		refs_not_back(old, left, back, lines);
}

size_t
describe_undo(const struct undo *undo, struct strings *lines)
{
	const struct backup *backup = undo->backup;
	AUTO_FREE char *neighbour = neighbour_of(backup, undo->event);
	size_t changes = 0, of_git = 0;

	for (size_t i = 0; i < undo->count; i++) {
		const struct repair *repair = &undo->repairs[i];
		const bool change = repair->action <= REMOVE;

		changes += change;
		if (change && git_folder_length(repair->path) > 0)
			of_git++;
		else
			describe_repair(repair, lines);
	}
	if (of_git > 0)
		strings_addf(lines, "restore %zu of git's own files", of_git);
	describe_refs(undo, lines);
	describe_proposals(undo, lines);
	if (neighbour != NULL && changes > 0)
		strings_addf(lines,
		    "A session in %s ran meanwhile. What it did in these folders is undone too.",
		    neighbour);
	return changes;
}
