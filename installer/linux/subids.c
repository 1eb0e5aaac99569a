/* What hand-back needs: newuidmap, and subordinate ids of your own. */
#include "base/linux/subids.h"
#include "base/file.h"
#include "base/user.h"
#include "checks/linux/mapping.h"
#include "installer/journal.h"
#include "installer/linux/ranges.h"
#include "installer/steps.h"

#define ID "subordinate-ids"

/* Without the files, usermod gives out no ids. */
static bool
can_add_range(void)
{
	return exists(SUBUID) && exists(SUBGID) &&
	    !has_subids(you()->name, you()->uid);
}

static char *
set_up_due(void)
{
	AUTO_STRINGS struct strings parts = { 0 };

	if (!have_uidmap())
		strings_add(&parts, "install newuidmap");
	if (can_add_range())
		strings_addf(&parts, "give %s %d subordinate ids", you()->name,
		    RANGE_SIZE);
	if (parts.count == 0 || !needs_mapping())
		return NULL;
	strings_add(&parts, "so make a session's files yours when it ends");
	return strings_join(&parts, ", and ");
}

static bool
set_up(void)
{
	return (have_uidmap() || install_program("newuidmap")) &&
	    (!can_add_range() || ranges_add(ID, you()->name, you()->uid));
}

static char *
remove_due(void)
{
	if (journal_note(ID, SUBUID) == NULL &&
	    journal_note(ID, SUBGID) == NULL)
		return NULL;
	return format(
	    "take back the subordinate ids that it gave %s", you()->name);
}

static bool
take_back(void)
{
	return ranges_remove(ID, you()->name);
}

const struct step step_subids = { ID, .optional = true,
	.apply = { set_up_due, set_up }, .undo = { remove_due, take_back } };
