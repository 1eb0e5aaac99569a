#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/state.h"
#include "base/user.h"
#include "sync/settings.h"
#include "sync/settings_edit.h"
#include "sync/settings_text.h"

char *
settings_path(void)
{
	const char *folder = env("CLAUDE_CONFIG_DIR");

	return folder != NULL ? path_join(folder, "settings.json")
			      : path_join(you()->home, ".claude/settings.json");
}

json_t *
settings_read(const char *path, char **error)
{
	size_t length = 0;
	AUTO_FREE char *text = read_file(path, SETTINGS_MAX, &length);

	if (text == NULL && errno != ENOENT) {
		*error = format("%s: %s", path, strerror(errno));
		return NULL;
	}
	return settings_parse(path, text != NULL ? text : "", length, error);
}

void
settings_add_policy(json_t *settings, const struct policy *policy,
    const char *project, bool stand_ins)
{
	json_auto_t *record = json_object();
	struct spelling rules = { 0 };

	spell_policy(&rules, policy, you()->home, project, stand_ins);
	edit_add_rules(settings, record, &rules);
	spelling_free(&rules);
}

/* The file may have moved into dotfiles, or be named by another link. */
const char *
settings_record_name(json_t *files, const char *path)
{
	AUTO_FREE char *real = realpath(path, NULL);
	const char *name;
	json_t *record;

	if (real == NULL || json_object_get(files, path) != NULL)
		return path;
	json_object_foreach(files, name, record) {
		AUTO_FREE char *other = realpath(name, NULL);

		if (other != NULL && equal(other, real))
			return name;
	}
	return path;
}

static json_t *
load_record(const char *path)
{
	json_auto_t *state = state_load(SYNC_STATE);
	json_t *files = json_object_at(state, "files");

	return json_incref(
	    json_object_at(files, settings_record_name(files, path)));
}

void
settings_remove_synced(json_t *settings, const char *path)
{
	json_auto_t *record = load_record(path);

	edit_undo(settings, record);
}

bool
settings_in_sync(
    const json_t *settings, const char *path, const struct policy *policy)
{
	json_auto_t *record = load_record(path);
	json_auto_t *synced = json_deep_copy(settings);

	edit_remove_rules(synced, record);
	settings_add_policy(synced, policy, NULL, false);
	return json_equal(synced, settings);
}

bool
settings_sandbox_enabled(const json_t *settings)
{
	return json_is_true(
	    json_object_get(json_object_get(settings, "sandbox"), "enabled"));
}

bool
settings_sandbox_imposed(const char *path)
{
	json_auto_t *record = load_record(path);

	return record_imposes_sandbox(record);
}
