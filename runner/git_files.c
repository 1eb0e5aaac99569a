#include <string.h>

#include "access/git_index.h"
#include "access/git_skip.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/message.h"
#include "runner/git_files.h"
#include "runner/git_settings.h"

/* One checkout's index, held against the hindered files. */
struct comparison {
	const struct git_files *files;
	const char *top;
	struct table *objects;
	struct table present;
	struct strings names;
	struct timespec started;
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

/* The nearest checkout; else the tree, in which a session may yet make one. */
static char *
top_of(const struct plan *plan, const char *path)
{
	char *top = xstrdup(path);

	while (!strings_has(&plan->trees, top) && strrchr(top, '/') > top) {
		*strrchr(top, '/') = '\0';

		AUTO_FREE char *git = path_join(top, ".git");
		struct stat st;

		if (lstat(git, &st) == 0)
			break;
	}
	return top;
}

static char *
pattern_for(const char *name)
{
	char *const pattern = xcalloc(strlen(name) + 1, 2), *out = pattern;

	for (*out++ = '/'; *name != '\0'; name++) {
		if (strchr("\\*?[ ", *name) != NULL)
			*out++ = '\\';
		*out++ = (char)(*name == '\n' || *name == '\r' ? '?' : *name);
	}
	return pattern;
}

/* A session may have written .git, so it has to lead into the session's trees.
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

static void
note_entry(const struct git_entry *entry, void *context)
{
	struct comparison *comparison = context;
	AUTO_FREE char *path = path_join(comparison->top, entry->name);
	const int64_t why = hindrance(comparison->files, comparison->top, path);

	if (why != 0 && table_get(comparison->objects, path) == 0)
		table_set(comparison->objects, path, (int64_t)entry->object);
	if (why == HINDER_DENIED && !entry->skipped)
		strings_add(&comparison->names, entry->name);
}

static void
settle_checkout(
    struct git_files *files, const struct plan *plan, const char *top)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_GIT_INDEX struct git_index index = { 0 };
	struct comparison comparison = {
		.files = files, .top = top, .objects = &files->objects
	};

	if (!open_checkout(plan, top, &folders, &index))
		return;
	strings_add_once(&files->tops, top);
	git_index_each(&index, note_entry, &comparison);
	if (comparison.names.count > 0)
		git_skip(top, &folders, &comparison.names);
	strings_free(&comparison.names);
}

void
git_files_settle(struct git_files *files, const struct plan *plan)
{
	AUTO_STRINGS struct strings tops = { 0 };

	for (size_t i = 0; i < files->fresh.count; i++) {
		const char *path = files->fresh.items[i];
		AUTO_FREE char *top = top_of(plan, path);

		if (!path_below(path, top))
			continue;
		strings_add_once(&tops, top);
		if (table_get(&files->hindered, path) == HINDER_DENIED)
			strings_take(&files->ignored,
			    pattern_for(path_within(path, top)));
	}
	strings_free(&files->fresh);
	for (size_t i = 0; i < tops.count; i++)
		settle_checkout(files, plan, tops.items[i]);
}

void
git_files_send(struct git_files *files, const struct plan *plan, int channel)
{
	const struct steps *store = &plan->request.store;

	for (size_t i = 0;
	     i < store->count && files->sent < files->ignored.count; i++) {
		if (!ends_with(store->items[i].path, "/" GIT_IGNORE_FILE))
			continue;

		AUTO_FREE char *ours =
		    words_join(strings_words(&files->ignored), "\n");
		AUTO_FREE char *text =
		    format("%s\n%s\n", store->items[i].value, ours);

		message_send(
		    channel, MSG_STORE, WORDS(store->items[i].path, text), -1);
		files->sent = files->ignored.count;
	}
}

static bool
is_untouched(const char *path, struct timespec started, struct stat *st)
{
	return lstat(path, st) == 0 && !is_later(st->st_mtim, started);
}

static void
check_entry(const struct git_entry *entry, void *context)
{
	struct comparison *comparison = context;
	AUTO_FREE char *path = path_join(comparison->top, entry->name);
	const int64_t before = table_get(&comparison->files->objects, path);
	struct stat st;

	if (before == 0)
		return;
	table_set(&comparison->present, path, 1);
	if (before == (int64_t)entry->object ||
	    !is_untouched(path, comparison->started, &st) ||
	    (entry->mtime == (uint32_t)st.st_mtime &&
		entry->size == (uint32_t)st.st_size))
		return;

	AUTO_FREE char *quoted = shell_quote(path);

	warning(
	    "git could not update %s in the session, so it is as you left it. "
	    "See git diff -R %s, and take git's version with git restore %s",
	    entry->name, quoted, quoted);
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
		    is_untouched(path, comparison->started, &st))
			warning(
			    "git no longer tracks %s, and could not remove it in the session; remove it if you do not want it",
			    path);
	}
}

void
git_files_report(const struct git_files *files, const struct plan *plan,
    struct timespec started)
{
	for (size_t i = 0;
	     i < files->tops.count && table_size(&files->objects) > 0; i++) {
		AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
		AUTO_GIT_INDEX struct git_index index = { 0 };
		struct comparison comparison = { .files = files,
			.top = files->tops.items[i],
			.started = started };

		if (open_checkout(plan, comparison.top, &folders, &index) &&
		    git_index_each(&index, check_entry, &comparison))
			check_leftovers(&comparison, plan);
		table_free(&comparison.present);
	}
}
