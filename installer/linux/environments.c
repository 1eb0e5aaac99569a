/* What named environments need: podman, and ids for the owners in an image. */
#include "base/linux/subids.h"
#include "base/path.h"
#include "base/user.h"
#include "checks/programs.h"
#include "installer/account.h"
#include "installer/journal.h"
#include "installer/linux/ranges.h"
#include "installer/root.h"
#include "installer/steps.h"
#include "runner/plan/image/linux/images.h"

#define ID "environments"

static char *
set_up_due(void)
{
	AUTO_STRINGS struct strings parts = { 0 };

	if (!have_program("podman") || !have_program("newuidmap"))
		strings_add(&parts, "install podman");
	if (!runner_has_subids())
		strings_addf(&parts,
		    "give %s %d subordinate ids, in " SUBUID " and " SUBGID,
		    runner()->name, RANGE_SIZE);
	return parts.count > 0 ? strings_join(&parts, ", and ") : NULL;
}

static bool
set_up(void)
{
	return (have_program("podman") || install_program("podman")) &&
	    (have_program("newuidmap") || install_program("newuidmap")) &&
	    ranges_add(ID, runner()->name, runner()->uid);
}

static char *
remove_due(void)
{
	if (!journal_has_step(ID))
		return NULL;
	return xstrdup("remove the environments, and their subordinate ids");
}

/* The rm of uutils accepts --one-file-system, and ignores it. */
static bool
remove_all(void)
{
	static const char script[] =
	    "test ! -e \"$1\" || exec find \"$1\" -xdev -delete";
	AUTO_FREE char *home = runner_home();
	AUTO_FREE char *images = path_join(home, IMAGES);

	return as_root(WORDS("sh", "-c", script, "sh", images)) &&
	    (find_runner() == NULL || ranges_remove(ID, runner()->name));
}

const struct step step_environments = { ID, .by_request = true,
	.apply = { set_up_due, set_up }, .undo = { remove_due, remove_all } };
