/* The history and login of --no-account. This step has only an undo. */
#include <unistd.h>

#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/stand_in.h"
#include "installer/root.h"
#include "installer/steps.h"

static bool kept;

void
keep_own_store(void)
{
	kept = true;
}

/* With ~/.local as the prefix, our installed files are in the same folder. */
static bool
is_history(const char *name)
{
	return words_match(
	    WORDS("projects", "login", "given", STAND_INS, "*.aside-*"), name);
}

/* An empty store counts, since an interrupted removal leaves one. */
bool
own_history_exists(void)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(you()->store, &names) == -1)
		return exists(you()->store);
	for (size_t i = 0; i < names.count; i++)
		if (is_history(names.items[i]))
			return true;
	return names.count == 0;
}

static char *
remove_due(void)
{
	if (!own_history_exists())
		return NULL;
	return format("remove the history and login of --no-account from %s",
	    you()->store);
}

static bool
remove_part(const char *name)
{
	AUTO_FREE char *path = path_join(you()->store, name);

	/* Package caches have folders that cannot be written. */
	return as_you(WORDS("chmod", "-R", "u+rwX", path)) &&
	    as_you(WORDS("rm", "-rf", path));
}

static bool
remove_store(void)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (kept || keeping_history()) {
		print("The history of --no-account stays in %s.", you()->store);
		return true;
	}
	if (folder_names(you()->store, &names) == -1) {
		warning_errno("%s", you()->store);
		return false;
	}
	for (size_t i = 0; i < names.count; i++)
		if (is_history(names.items[i]) && !remove_part(names.items[i]))
			return false;
	/* A folder that holds anything else stays. */
	(void)rmdir(you()->store);
	return true;
}

const struct step step_own_store = { "own-store",
	.undo = { remove_due, remove_store } };
