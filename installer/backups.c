/* What sessions have saved for claude-safe-undo. This step has only an undo. */
#include "access/undo/backup.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/root.h"
#include "installer/steps.h"

static bool kept;

void
keep_backups(void)
{
	kept = true;
}

size_t
backups_count(void)
{
	AUTO_STRINGS struct strings projects = { 0 };

	backups_list(&projects);
	return projects.count;
}

static char *
remove_due(void)
{
	const size_t count = backups_count();

	if (count == 0)
		return NULL;
	return format(
	    "remove what is saved of %zu project%s for claude-safe-undo", count,
	    plural(count));
}

static bool
remove_backups(void)
{
	AUTO_FREE char *folder = backups_folder();

	if (!kept)
		return as_you(WORDS("rm", "-rf", folder));

	AUTO_FREE char *copy = free_name_in_home("claude-safe-saves");

	if (!as_you(WORDS("mv", folder, copy)))
		return false;
	print("The projects' saves are now in %s.", copy);
	return true;
}

const struct step step_backups = { "backups",
	.undo = { remove_due, remove_backups } };
