#include <sys/stat.h>

#include <stdlib.h>
#include <string.h>

#include "access/undo/checkouts.h"
#include "access/undo/difference.h"
#include "access/undo/git_paths.h"
#include "access/undo/plan.h"
#include "access/undo/refs.h"
#include "base/path.h"

bool
is_chosen(const struct strings *paths, const char *path)
{
	return paths->count == 0 || strings_has(paths, "") ||
	    path_within_any(path, strings_words(paths));
}

static const struct version *
present(const struct undo *undo, struct history history)
{
	return version_at(history, undo->backup->list.save);
}

static void
add(struct undo *undo, struct repair repair)
{
	undo->repairs = grown(undo->repairs, undo->count, sizeof(repair));
	undo->repairs[undo->count++] = repair;
	table_set(&undo->planned, repair.path, (int64_t)undo->count);
}

struct repair *
undo_repair_at(const struct undo *undo, const char *path)
{
	const int64_t place = table_get(&undo->planned, path);

	return place != 0 ? &undo->repairs[place - 1] : NULL;
}

const struct version *
undo_outcome(struct history history, const void *context)
{
	const struct undo *undo = context;
	const struct repair *repair = undo_repair_at(undo, history.items->path);

	return repair != NULL && repair->action <= REMOVE
	    ? repair->wanted
	    : present(undo, history);
}

/*
 * Whether what the session left is still there. A review changes a held file's
 * mode. If the session put one kind of file in place of another, then having
 * removed that, as an interrupted undo may have, is no work to keep. Nor is
 * making again a folder that it removed.
 */
static bool
is_as_left(const struct undo *undo, const struct difference *difference)
{
	const struct version *old = difference->old, *new = difference->new;
	const struct version *now = present(undo, difference->history);

	if (same_version(now, new) || same_staging(undo->backup, now, new))
		return true;
	if (new != NULL && now != NULL && (new->marks &MARK_HELD) != 0)
		return same_content(now, new);
	if (old == NULL ||
	    (new != NULL && (old->mode & S_IFMT) == (new->mode &S_IFMT)))
		return false;
	return now == NULL ||
	    (version_is_folder(old) && version_is_folder(now));
}

static char *
repository_of(const char *path)
{
	return xstrndup(path, git_folder_length(path));
}

static bool
is_shared(const struct undo *undo, const char *path)
{
	AUTO_FREE char *repository = repository_of(path);

	return table_get(&undo->shared, repository) != 0;
}

static bool
holds_other_work(const struct undo *undo, struct history history)
{
	const struct version *now = present(undo, history);
	struct difference found;

	if (difference_of(undo->backup, undo->event->range, history, &found) &&
	    (found.yours || table_get(&undo->in_use, found.path) != 0))
		return true;
	return !version_is_folder(now) && !same_content(now, found.new) &&
	    !same_content(now, found.old) &&
	    !same_staging(undo->backup, now, found.new) &&
	    !same_staging(undo->backup, now, found.old);
}

/* Whatever stays in a repository may need any of its objects. */
static void
find_shared(struct undo *undo)
{
	struct history history;

	for (size_t at = 0; history_next(&undo->backup->list, &at, &history);) {
		AUTO_FREE char *repository = repository_of(history.items->path);

		if (*repository != '\0' &&
		    table_get(&undo->shared, repository) == 0 &&
		    holds_other_work(undo, history))
			table_set(&undo->shared, repository, 1);
	}
}

/* Whether the folder of a path will be there. This plans it if it can. */
static bool
plan_folder(struct undo *undo, const char *path, uint32_t save)
{
	AUTO_FREE char *parent = path_parent(path);
	const struct history history = history_of(&undo->backup->list, parent);
	struct difference found;

	if (*path == '\0' || history.count == 0)
		return true;

	const struct version *now = present(undo, history);
	const struct version *wanted = version_at(history, save);
	const struct repair *repair = undo_repair_at(undo, parent);

	if (version_is_folder(now))
		return version_is_saved(now);
	if (repair != NULL)
		return repair->action == RESTORE &&
		    version_is_folder(repair->wanted);
	if (now != NULL &&
	    (!difference_of(
		 undo->backup, undo->event->range, history, &found) ||
		found.yours || !is_as_left(undo, &found) ||
		!version_is_saved(now)))
		return false;
	if (!version_is_folder(wanted) || !plan_folder(undo, parent, save))
		return false;
	add(undo, (struct repair){ wanted->path, now, wanted, RESTORE });
	return true;
}

static enum action
restore_if_possible(struct undo *undo, const struct version *wanted)
{
	const uint32_t before = undo->event->range.before;

	if (!version_is_saved(wanted))
		return KEEP_NO_COPY;
	return plan_folder(undo, wanted->path,
		   wanted->from > before ? wanted->from : before)
	    ? RESTORE
	    : KEEP_NO_FOLDER;
}

/* Whether the ref has gone into a packed-refs that stays, and would hide that.
 */
static bool
is_packed_since(const struct undo *undo, const char *path)
{
	const char *name = strstr(path, "/refs/");

	if (name == NULL || git_folder_length(path) == 0)
		return false;

	AUTO_FREE char *file =
	    format("%.*s/packed-refs", (int)(name - path), path);
	const struct history history = history_of(&undo->backup->list, file);
	const struct version *packed =
	    history.count > 0 ? undo_outcome(history, undo) : NULL;

	return !same_content(
		   packed, version_at(history, undo->event->range.before)) &&
	    packed_has(undo->backup, packed, name + 1);
}

/* A file that is named exactly is restored, whoever changed it. */
static enum action
decide(struct undo *undo, const struct difference *difference)
{
	const struct version *old = difference->old;
	const struct version *now = present(undo, difference->history);

	if (!strings_has(undo->paths, difference->path) ||
	    version_is_folder(now)) {
		if (!is_as_left(undo, difference) ||
		    (now == NULL && is_packed_since(undo, difference->path)))
			return KEEP_CHANGED_SINCE;
		if (difference->yours)
			return KEEP_YOURS;
		if (now != NULL &&
		    table_get(&undo->in_use, difference->path) != 0)
			return KEEP_IN_USE;
	}
	if (version_is_folder(now) && version_is_folder(old))
		return RESTORE;
	if (!version_is_saved(now))
		return KEEP_UNSAVED;
	return old != NULL ? restore_if_possible(undo, old) : REMOVE;
}

/*
 * In a shared repository no object goes, and any that is missing comes back,
 * since your git may have pruned what a restored branch needs.
 */
static bool
plan_object(struct undo *undo, const struct difference *difference)
{
	const struct version *old = difference->old;

	if (!is_git_object(difference->path) ||
	    !is_shared(undo, difference->path))
		return false;
	if (old == NULL)
		return true;
	if (present(undo, difference->history) != NULL)
		return false;
	if (undo_repair_at(undo, old->path) == NULL)
		add(undo,
		    (struct repair){
			old->path, NULL, old, restore_if_possible(undo, old) });
	return true;
}

/* A repository that the session made, and you have used, has to stay whole. */
static bool
is_in_adopted(const struct undo *undo, const char *path)
{
	const size_t length = git_folder_length(path);

	if (length <= 1 || !is_shared(undo, path))
		return false;

	AUTO_FREE char *folder = xstrndup(path, length - 1);

	return version_at(history_of(&undo->backup->list, folder),
		   undo->event->range.before) == NULL;
}

static void
plan_path(struct undo *undo, struct history history)
{
	const struct version *now = present(undo, history);
	struct difference found;
	const bool differs =
	    difference_of(undo->backup, undo->event->range, history, &found);

	if (!is_chosen(undo->paths, found.path) ||
	    same_version(now, found.old) || plan_object(undo, &found) ||
	    !differs || is_in_adopted(undo, found.path))
		return;

	const enum action action = decide(undo, &found);

	if (action <= REMOVE || !same_content(now, found.old))
		add(undo,
		    (struct repair){ found.path, now, found.old, action });
}

/* Going backwards, a folder comes after all that is in it. */
static void
keep_folders_in_use(struct undo *undo)
{
	const struct versions *list = &undo->backup->list;

	for (size_t i = list->count; i > 0; i--) {
		const struct version *version = &list->items[i - 1];
		const struct repair *own = undo_repair_at(undo, version->path);

		if (version->until != 0 ||
		    (own != NULL && own->action == REMOVE))
			continue;

		AUTO_FREE char *parent = path_parent(version->path);
		struct repair *folder = undo_repair_at(undo, parent);

		if (folder != NULL && folder->action <= REMOVE &&
		    !version_is_folder(folder->wanted))
			folder->action = KEEP_NOT_EMPTY;
	}
}

/* The outside repository comes first, and a slash before any other byte. */
static int
in_tree_order(const void *one, const void *other)
{
	const char *a = ((const struct repair *)one)->path;
	const char *b = ((const struct repair *)other)->path;

	if ((*a == '/') != (*b == '/'))
		return *a == '/' ? -1 : 1;
	for (; *a == *b && *a != '\0'; a++)
		b++;
	if (*a == '\0' || *b == '\0')
		return (*a != '\0') - (*b != '\0');
	if (*a == '/' || *b == '/')
		return *a == '/' ? -1 : 1;
	return (unsigned char)*a - (unsigned char)*b;
}

struct undo *
undo_plan(const struct backup *backup, const struct event *event,
    const struct strings *paths)
{
	struct undo *undo = xcalloc(1, sizeof(*undo));
	struct history history;

	*undo =
	    (struct undo){ .backup = backup, .event = event, .paths = paths };
	checkouts_in_use(backup, event, &undo->in_use);
	find_shared(undo);
	for (size_t at = 0; history_next(&backup->list, &at, &history);)
		plan_path(undo, history);
	keep_folders_in_use(undo);
	if (undo->count > 0)
		qsort(undo->repairs, undo->count, sizeof(struct repair),
		    in_tree_order);
	for (size_t i = 0; i < undo->count; i++)
		table_set(
		    &undo->planned, undo->repairs[i].path, (int64_t)i + 1);
	return undo;
}

void
undo_free(struct undo **undo)
{
	if (*undo == NULL)
		return;
	free((*undo)->repairs);
	table_free(&(*undo)->planned);
	table_free(&(*undo)->in_use);
	table_free(&(*undo)->shared);
	free(*undo);
}
