/* Bringing what an earlier release, or a former runner, left up to date. */
#include <stdlib.h>

#include "access/grants/revoke.h"
#include "base/setup.h"
#include "base/user.h"
#include "checks/runner.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

bool
upgrade_is_due(void)
{
	return setup_outdated() || move_is_due();
}

static char *
refresh_due(void)
{
	if (!upgrade_is_due())
		return NULL;
	return xstrdup("bring the owners and ACLs in your grants up to date");
}

/*
 * Gives the files of the runner's former id to its new id, and not to you, so
 * that the guards still distrust them. Root's find fails at any FUSE mount of
 * yours, so only the refresh can tell whether a file was missed.
 */
static void
move_work(void)
{
	const struct ids new = runner_ids();
	AUTO_STRINGS struct strings places = { 0 };

	if (new.uid == runner()->former_uid)
		return;
	if (!grant_places(&places))
		exit(1);
	give_files(strings_words(&places), new.uid, new.gid);
}

static bool
refresh(void)
{
	static const char program[] = BINDIR "/claude-safe-grant-access";

	/* The move that made this due may have been declined. */
	if (!setup_outdated())
		return true;

	move_work();
	if (!as_you(WORDS(program, "--refresh")))
		return false;
	journal_set_current(true);
	return true;
}

/*
 * This is optional, so that one grant that cannot be reconciled just now does
 * not stop sessions in the others.
 */
const struct step step_refresh = { "refresh", .optional = true,
	.apply = { refresh_due, refresh } };
