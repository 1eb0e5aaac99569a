/* The history and login of --no-account. There is only an undo. */
#include "base/say.h"
#include "base/user.h"
#include "installer/root.h"
#include "installer/steps.h"

static bool kept;

void
keep_own_store(void)
{
	kept = true;
}

static char *
remove_due(void)
{
	if (!exists(you()->store))
		return NULL;
	return format(
	    "remove %s, which holds the history and login of --no-account",
	    you()->store);
}

static bool
remove_store(void)
{
	if (kept || keeping_history()) {
		print("The history of --no-account stays in %s.", you()->store);
		return true;
	}
	/* Package caches have folders that cannot be written. */
	return as_you(WORDS("chmod", "-R", "u+rwX", you()->store)) &&
	    as_you(WORDS("rm", "-rf", you()->store));
}

const struct step step_own_store = { "own-store",
	.undo = { remove_due, remove_store } };
