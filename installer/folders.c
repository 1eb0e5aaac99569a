/* What claude-safe keeps in your home. */
#include <unistd.h>

#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"
#include "policy/project_options.h"

#define ID "folders"

/* The folders that our commands make if they are missing, children first. */
static const char *const folders[] = { ".claude", ".config", ".local/share",
	".local/state", ".local" };

static char *
make_due(void)
{
	if (json_is_true(journal_note(ID, "done")))
		return NULL;
	return format("keep its state in %s", you()->state);
}

static bool
make(void)
{
	json_t *made = json_object_at(journal_step(ID), "made");

	for (size_t i = 0; i < COUNT(folders); i++) {
		AUTO_FREE char *path = path_join(you()->home, folders[i]);

		if (!exists(path))
			json_put(made, folders[i], json_true());
	}
	journal_save();
	state_folder();
	return true;
}

static char *
remove_due(void)
{
	if (!journal_has_step(ID) && !exists(you()->state))
		return NULL;
	return format(
	    "remove %s, and the options kept for projects", you()->state);
}

/* rmdir(2) spares a folder in which you have come to keep something. */
static bool
remove_folders(void)
{
	const json_t *made = journal_note(ID, "made");
	AUTO_FREE char *kept = project_options_folder();

	if (!as_you(WORDS("rm", "-rf", you()->state)))
		return false;
	if (exists(kept) && !as_you(WORDS("rm", "-rf", kept)))
		warning("%s stays", kept);
	rmdir(you()->config);
	for (size_t i = 0; i < COUNT(folders); i++) {
		AUTO_FREE char *path = path_join(you()->home, folders[i]);

		if (json_object_get(made, folders[i]) != NULL)
			rmdir(path);
	}
	return true;
}

const struct step step_folders = { ID, .apply = { make_due, make },
	.undo = { remove_due, remove_folders } };
