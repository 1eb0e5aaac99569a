#include <errno.h>

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/say.h"
#include "base/setup.h"
#include "installer/journal.h"
#include "installer/root.h"

static json_t *
record(void)
{
	static json_t *loaded;
	AUTO_FREE char *path = setup_record_path();

	if (loaded == NULL)
		loaded = state_load_path(path);
	return loaded;
}

static json_t *
recorded_steps(void)
{
	return json_object_at(record(), "steps");
}

/* An interruption may have left the folder and nothing in it. */
bool
journal_exists(void)
{
	AUTO_FREE char *path = setup_record_path();

	return file_left(path) ||
	    (exists(SETUP_FOLDER) && !journal_has_neighbours());
}

void
journal_begin(const char *job)
{
	json_put(record(), "unfinished", json_string(job));
}

void
journal_finish(void)
{
	json_object_del(record(), "unfinished");
	journal_save();
}

void
journal_set_current(bool current)
{
	json_put(record(), "generation",
	    json_integer(current ? SETUP_GENERATION : 0));
	journal_save();
}

void
journal_save(void)
{
	AUTO_FREE char *path = setup_record_path();
	AUTO_FREE char *text = state_text(record());

	if (!put_file(path, text, "644", NULL))
		die("cannot save %s", path);
}

void
journal_remove(void)
{
	AUTO_FREE char *path = setup_record_path();

	if (!remove_file(path) ||
	    (exists(SETUP_FOLDER) && !journal_has_neighbours() &&
		!as_owner_of(SETUP_FOLDER, WORDS("rmdir", SETUP_FOLDER))))
		die("cannot remove %s", path);
}

bool
journal_has_neighbours(void)
{
	AUTO_STRINGS struct strings names = { 0 };
	AUTO_FREE char *path = setup_record_path();

	if (folder_names(SETUP_FOLDER, &names) == -1 && errno != ENOENT)
		die_errno("%s", SETUP_FOLDER);
	for (size_t i = 0; i < names.count; i++)
		if (after(names.items[i], path_name(path)) == NULL)
			return true;
	return false;
}

json_t *
journal_step(const char *id)
{
	return json_object_at(recorded_steps(), id);
}

bool
journal_has_step(const char *id)
{
	return json_object_get(recorded_steps(), id) != NULL;
}

void
journal_forget_step(const char *id)
{
	json_object_del(recorded_steps(), id);
}

json_t *
journal_note(const char *id, const char *key)
{
	return json_object_get(json_object_get(recorded_steps(), id), key);
}

void
journal_set_note(const char *id, const char *key, json_t *value)
{
	json_put(journal_step(id), key, value);
	journal_save();
}
