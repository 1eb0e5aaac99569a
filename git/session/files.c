#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/message.h"
#include "git/index.h"
#include "git/session/files.h"
#include "git/session/settings.h"
#include "git/skip.h"

/* The comparison of one checkout's index with the hindered files. */
struct comparison {
	struct git_files *files;
	const char *top;
	struct table present;
	struct strings names;
};

void
git_files_add(struct git_files *files, const char *path, enum git_hindrance why,
    bool folder)
{
	if (table_get(&files->hindered, path) >= why)
		return;
	table_set(&files->hindered, path, why);
	strings_add(&files->fresh, path);
	files->any_folder |= folder;
}

void
git_files_open(struct git_files *files, const char *path)
{
	if (table_get(&files->hindered, path) != HINDER_DENIED)
		return;
	table_set(&files->hindered, path, 0);
	strings_add(&files->opened, path);
}

/*
 * Finds the nearest checkout above the path. Without one it gives the granted
 * tree, where a session may yet make one.
 */
static char *
top_of(const struct plan *plan, const char *path)
{
	char *top = xstrdup(path);

	while (!strings_has(&plan->trees, top) && strrchr(top, '/') > top) {
		*strrchr(top, '/') = '\0';

		AUTO_FREE char *git = path_join(top, ".git");

		if (exists(git))
			break;
	}
	return top;
}

/*
 * Spells a name as a pattern for an ignore file or an attributes file. In the
 * latter, a plain blank would end the pattern.
 */
static char *
pattern_for(const char *name)
{
	static const char blank[] = "[[:space:]]";
	char *const pattern = xcalloc(strlen(name) + 1, sizeof(blank));
	char *out = pattern;

	for (*out++ = '/'; *name != '\0'; name++) {
		if (strchr("\\*?[", *name) != NULL)
			*out++ = '\\';
		if (strchr(" \t\r\n", *name) != NULL)
			out = stpcpy(out, blank);
		else
			*out++ = *name;
	}
	return pattern;
}

/*
 * A session may have written .git, so it is followed only into the session's
 * own trees.
 */
static bool
open_checkout(const struct plan *plan, const char *top,
    struct git_folders *folders, struct git_index *index)
{
	return git_folders_find(top, folders) &&
	    plan_holds(plan, folders->own) && git_index_read(index, folders);
}

static int64_t
hindrance(const struct git_files *files, const char *top, const char *path)
{
	AUTO_FREE char *parent = files->any_folder && path_below(path, top)
	    ? path_parent(path)
	    : NULL;

	if (parent != NULL && hindrance(files, top, parent) == HINDER_DENIED)
		return HINDER_DENIED;
	return table_get(&files->hindered, path);
}

static bool
is_untouched(const struct git_files *files, const char *path, struct stat *st)
{
	return lstat(path, st) == 0 && !is_later(st->st_mtim, files->started);
}

static bool
is_left_behind(const struct git_files *files, const char *path,
    const struct git_entry *entry)
{
	struct stat st;

	return table_get(&files->objects, path) != (int64_t)entry->object &&
	    is_untouched(files, path, &st) && !git_entry_matches(entry, &st);
}

static void
note_entry(const struct git_entry *entry, void *context)
{
	struct comparison *comparison = context;
	struct git_files *files = comparison->files;
	AUTO_FREE char *path = path_join(comparison->top, entry->name);
	const int64_t why = hindrance(files, comparison->top, path);

	if (why == 0 || why == HINDER_MADE)
		return;
	if (table_get(&files->objects, path) == 0)
		table_set(&files->objects, path, (int64_t)entry->object);
	if (is_left_behind(files, path, entry))
		table_set(&files->left_behind, path, 1);
	if (why != HINDER_GUARDED && !entry->skipped &&
	    table_get(&files->marked, path) == 0)
		strings_add(&comparison->names, entry->name);
}

static void
announce(const struct comparison *comparison, const char *failure)
{
	const struct strings *names = &comparison->names;
	AUTO_FREE char *path = path_join(comparison->top, names->items[0]);
	AUTO_FREE char *quoted = shell_quote(path);
	AUTO_FREE char *more = names->count > 1
	    ? format(" and %zu more", names->count - 1)
	    : xstrdup("");

	if (failure == NULL)
		say("%s%s: tracked, but denied. The session's git refuses a merge or switch that would change it, "
		    "as a \"local change\", and yours overlooks it (skip-worktree) until the session ends. "
		    "If it is secret, untrack it with git rm --cached. If it holds no secret, run: claude-safe-grant-access %s",
		    path, more, quoted);
	else
		warning(
		    "%s%s: tracked, but denied, and %s; git may fail in the session unless you run git update-index --skip-worktree on that",
		    path, more, failure);
}

static void
mark(const struct comparison *comparison, const struct git_folders *folders)
{
	const char *failure =
	    git_skip(comparison->top, folders, &comparison->names);

	for (size_t i = 0; i < comparison->names.count && failure == NULL;
	     i++) {
		AUTO_FREE char *path =
		    path_join(comparison->top, comparison->names.items[i]);

		table_set(&comparison->files->marked, path, 1);
	}
	/* Once the session runs, the screen is Claude's. */
	if (comparison->files->started.tv_sec == 0)
		announce(comparison, failure);
}

static void
update_checkout(
    struct git_files *files, const struct plan *plan, const char *top)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_GIT_INDEX struct git_index index = { 0 };
	struct comparison comparison = { .files = files, .top = top };

	strings_add_once(&files->tops, top);
	if (!open_checkout(plan, top, &folders, &index))
		return;

	const bool whole = git_index_each(&index, note_entry, &comparison);

	if (comparison.names.count > 0 && (whole || files->started.tv_sec == 0))
		mark(&comparison, &folders);
	strings_free(&comparison.names);
}

static void
unmark(struct git_files *files, const struct plan *plan, const char *path)
{
	AUTO_FREE char *top = top_of(plan, path);

	table_set(&files->marked, path, 0);
	table_set(&files->objects, path, 0);
	git_skip_lift(top, path);
}

void
git_files_update(struct git_files *files, const struct plan *plan)
{
	AUTO_STRINGS struct strings tops = { 0 };

	files->unsent |= files->fresh.count + files->opened.count > 0;
	for (size_t i = 0; i < files->opened.count; i++)
		unmark(files, plan, files->opened.items[i]);
	strings_free(&files->opened);
	if (files->reindexed)
		strings_add_all(&tops, strings_words(&files->tops));
	files->reindexed = false;
	for (size_t i = 0; i < files->fresh.count; i++) {
		const char *path = files->fresh.items[i];
		AUTO_FREE char *top = top_of(plan, path);

		if (!path_below(path, top))
			continue;
		strings_add_once(&tops, top);
		strings_add(&files->patterns, path);
		strings_take(
		    &files->patterns, pattern_for(path_within(path, top)));
	}
	strings_free(&files->fresh);
	for (size_t i = 0; i < tops.count; i++)
		update_checkout(files, plan, tops.items[i]);
}

/* Adds a line for each denied file to one of the session's own files. */
static void
send_lines(const struct git_files *files, const struct step *file,
    const char *suffix, int channel)
{
	const struct strings *patterns = &files->patterns;
	AUTO_STRINGS struct strings lines = { 0 };

	strings_add(&lines, file->value);
	for (size_t i = 0; i < patterns->count; i += 2) {
		const int64_t why =
		    table_get(&files->hindered, patterns->items[i]);

		if (why == HINDER_DENIED ||
		    (why == HINDER_MADE && *suffix == '\0'))
			strings_addf(
			    &lines, "%s%s", patterns->items[i + 1], suffix);
	}
	strings_add(&lines, "");

	AUTO_FREE char *text = strings_join(&lines, "\n");

	message_send(channel, MSG_STORE, WORDS(file->path, text), -1);
}

void
git_files_send(struct git_files *files, const struct plan *plan, int channel)
{
	const struct steps *store = &plan->request.store;

	for (size_t i = 0; i < store->count && files->unsent; i++) {
		const struct step *file = &store->items[i];

		if (ends_with(file->path, "/" GIT_IGNORE_FILE))
			send_lines(files, file, "", channel);
		if (ends_with(file->path, "/" GIT_ATTRIBUTES_FILE) &&
		    plan_mounts(plan))
			send_lines(files, file, " filter=" GIT_STAND_IN_FILTER,
			    channel);
	}
	files->unsent = false;
}

static void
check_entry(const struct git_entry *entry, void *context)
{
	struct comparison *comparison = context;
	const struct git_files *files = comparison->files;
	AUTO_FREE char *path = path_join(comparison->top, entry->name);

	if (table_get(&files->objects, path) == 0)
		return;
	table_set(&comparison->present, path, 1);

	AUTO_FREE char *quoted = shell_quote(path);

	if (is_left_behind(files, path, entry))
		warning(
		    "git could not update %s in the session, so it is as you left it. "
		    "See git diff -R %s, and take git's version with git restore %s",
		    entry->name, quoted, quoted);
	else if (table_get(&files->left_behind, path) != 0)
		warning(
		    "git could not update %s when the session changed branch. "
		    "See that no commit has put the old version back: git log -p --all -- %s",
		    entry->name, quoted);
}

static void
check_leftovers(const struct comparison *comparison, const struct plan *plan)
{
	const char *path;
	json_t *value;
	struct stat st;

	json_object_foreach(comparison->files->objects.map, path, value) {
		AUTO_FREE char *top = top_of(plan, path);

		if (equal(top, comparison->top) &&
		    table_get(&comparison->present, path) == 0 &&
		    table_get(&comparison->files->hindered, path) ==
			HINDER_GUARDED &&
		    is_untouched(comparison->files, path, &st))
			warning(
			    "git no longer tracks %s, and could not remove it in the session; remove it if you do not want it",
			    path);
	}
}

void
git_files_report(struct git_files *files, const struct plan *plan)
{
	for (size_t i = 0;
	     i < files->tops.count && table_size(&files->objects) > 0; i++) {
		AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
		AUTO_GIT_INDEX struct git_index index = { 0 };
		struct comparison comparison = { .files = files,
			.top = files->tops.items[i] };

		if (open_checkout(plan, comparison.top, &folders, &index) &&
		    git_index_each(&index, check_entry, &comparison))
			check_leftovers(&comparison, plan);
		table_free(&comparison.present);
	}
}
