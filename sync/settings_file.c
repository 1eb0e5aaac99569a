/*
 * Beyond what settings_edit.h lists, a record has "original", the file's text
 * before the first sync or null, and "folders", those that were made for it.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "sync/settings.h"
#include "sync/settings_edit.h"
#include "sync/settings_file.h"
#include "sync/settings_text.h"

#define AUTO_CHANGE __attribute__((cleanup(change_free)))

static json_t *
parse(const char *path, const char *text, size_t length)
{
	AUTO_FREE char *error = NULL;
	json_t *settings =
	    settings_parse_exact(path, text ? text : "", length, &error);

	if (settings == NULL)
		die("%s; the file was left alone", error);
	return settings;
}

static json_t *
begin_change(struct change *change, const char *path, enum sync_mode mode)
{
	AUTO_FREE char *real = path_resolve(path);
	struct stat st = { .st_mode = 0600 };
	size_t length = 0;

	if (mode == SYNC_WRITE)
		remove_drafts(real);
	change->path = xstrdup(path);
	change->target = realpath(path, NULL);
	if (change->target != NULL) {
		change->before = read_file(path, SETTINGS_MAX, &length);
		if (change->before == NULL || stat(path, &st) == -1)
			die_errno("cannot read %s", path);
	} else if (errno != ENOENT)
		die_errno("%s", path);
	else if (lstat(path, &st) == 0)
		die("%s is a link to a file that is missing", path);
	change->mode = st.st_mode & 0777;
	return parse(path, change->before, length);
}

static void
note_missing_folders(json_t *record, const char *path)
{
	AUTO_FREE char *parent = path_parent(path);

	if (access(parent, F_OK) == 0 || errno != ENOENT)
		return;
	json_push(json_array_at(record, "folders"), json_string(parent));
	note_missing_folders(record, parent);
}

static int
make_target(struct change *change)
{
	AUTO_FREE char *parent = path_parent(change->path);
	AUTO_FREE char *real =
	    make_folders(parent, 0700) == 0 ? realpath(parent, NULL) : NULL;

	if (real == NULL)
		return -1;
	change->target = path_join(real, path_name(change->path));
	return 0;
}

static char *
backup_name(const char *record_name)
{
	return format("settings-%016" PRIx64 ".backup", hash_text(record_name));
}

static void
keep_backup(const struct change *change, const char *record_name)
{
	AUTO_FREE char *name = backup_name(record_name);

	if (replace_file(state_folder(), name, change->before,
		strlen(change->before), 0600) == -1)
		die_errno("cannot keep a backup in %s", you()->state);
	print("The previous settings are in %s/%s", you()->state, name);
}

static void
save_record(json_t *state, const char *name, json_t *record)
{
	json_t *files = json_object_at(state, "files");

	if (json_equal(json_object_get(files, name), record))
		return;
	json_put(files, name, json_incref(record));
	state_save(SYNC_STATE, state);
}

/* Until the file is replaced, both the old rules and the new ones are ours. */
static void
write_synced(struct change *change, json_t *state, const char *name,
    json_t *record, const json_t *old_record)
{
	change_check_writable(change);
	if (json_object_get(record, "original") == NULL)
		json_put(record, "original",
		    change->before ? json_string(change->before) : json_null());
	note_missing_folders(record, change->path);

	json_auto_t *intent = json_deep_copy(record);

	record_join(intent, old_record);
	save_record(state, name, intent);
	if (change->before != NULL)
		keep_backup(change, name);
	if ((change->target == NULL && make_target(change) == -1) ||
	    change_apply(change) == -1)
		die_errno("cannot write %s", change->path);
	save_record(state, name, record);
}

static void
report(const struct change *change, enum sync_mode mode)
{
	if (mode == SYNC_DRY_RUN)
		change_print(change);
	else if (mode == SYNC_CHECK)
		print("%s is out of date", change->path);
	else
		print("%s %s", change->after ? "Updated" : "Removed",
		    change->path);
}

bool
settings_sync(const char *path, const struct policy *policy, bool sandbox,
    enum sync_mode mode)
{
	AUTO_CLOSE int lock = mode == SYNC_WRITE ? state_lock(SYNC_STATE) : -1;
	AUTO_CHANGE struct change change = { 0 };
	json_auto_t *before = begin_change(&change, path, mode);
	json_auto_t *settings = json_deep_copy(before);
	json_auto_t *state = state_load(SYNC_STATE);
	json_t *files = json_object_at(state, "files");
	AUTO_FREE char *name = xstrdup(settings_record_name(files, path));
	json_auto_t *old_record = json_incref(json_object_at(files, name));
	json_auto_t *record = json_deep_copy(old_record);
	struct spelling rules = { 0 };

	spell_policy(&rules, policy, you()->home, NULL, false);
	edit_remove_rules(settings, old_record);
	edit_add_rules(settings, record, &rules);
	edit_sandbox(settings, record, sandbox);
	spelling_free(&rules);
	if (json_equal(settings, before)) {
		if (mode == SYNC_WRITE && json_object_size(old_record) > 0)
			save_record(state, name, record);
		print("%s is up to date", path);
		return false;
	}
	change.after = settings_text(settings);
	if (mode == SYNC_WRITE)
		write_synced(&change, state, name, record, old_record);
	report(&change, mode);
	if (mode == SYNC_WRITE && settings_sandbox_enabled(before) &&
	    !settings_sandbox_enabled(settings))
		print(
		    "Took back the Bash sandbox that an earlier release turned on");
	return true;
}

/*
 * Returns the file's text without our additions. If nothing else has changed,
 * that is the original text, or NULL if there was no file.
 */
static char *
undone_text(const struct change *change, json_t *settings, const json_t *record)
{
	const json_t *saved = json_object_get(record, "original");
	const char *original = json_string_value(saved);
	json_auto_t *first =
	    parse(change->path, original, json_string_length(saved));
	json_auto_t *before = json_deep_copy(settings);
	AUTO_FREE char *link = read_link(AT_FDCWD, change->path);

	edit_undo(settings, record);
	if (json_equal(settings, before))
		return xstrdup(change->before);

	AUTO_FREE char *first_text = settings_text(first);
	AUTO_FREE char *text = settings_text(settings);

	if (!equal(text, first_text) || (original == NULL && link != NULL))
		return xstrdup(text);
	return original != NULL ? xstrdup(original) : NULL;
}

static void
forget(json_t *state, const char *name)
{
	json_t *files = json_object_at(state, "files");
	const json_t *folders =
	    json_object_get(json_object_get(files, name), "folders");
	AUTO_FREE char *backup = backup_name(name);

	/* A folder that holds anything else stays. */
	for (size_t i = 0; i < json_array_size(folders); i++)
		if (json_is_string(json_array_get(folders, i)))
			(void)rmdir(
			    json_string_value(json_array_get(folders, i)));
	if (unlinkat(state_folder(), backup, 0) == -1 && errno != ENOENT)
		die_errno("%s/%s", you()->state, backup);
	json_object_del(files, name);
	state_save(SYNC_STATE, state);
}

static bool
unsync_file(const char *name, enum sync_mode mode)
{
	AUTO_CLOSE int lock = mode == SYNC_WRITE ? state_lock(SYNC_STATE) : -1;
	AUTO_CHANGE struct change change = { 0 };
	json_auto_t *state = state_load(SYNC_STATE);
	json_auto_t *settings = begin_change(&change, name, mode);

	if (change.before != NULL)
		change.after = undone_text(&change, settings,
		    json_object_at(json_object_at(state, "files"), name));

	const bool needed = change_needed(&change);

	if (needed && mode == SYNC_WRITE) {
		change_check_writable(&change);
		if (change_apply(&change) == -1)
			die_errno("cannot write %s", name);
	}
	if (mode == SYNC_WRITE)
		forget(state, name);
	if (needed)
		report(&change, mode);
	return needed;
}

bool
settings_unsync(const char *path, enum sync_mode mode)
{
	json_auto_t *state = state_load(SYNC_STATE);
	json_t *files = json_object_at(state, "files"), *record;
	const char *only = path ? settings_record_name(files, path) : NULL;
	const char *name;
	bool needed = false;

	json_object_foreach(files, name, record)
		if (only == NULL || equal(name, only))
			needed = unsync_file(name, mode) || needed;
	return needed;
}
