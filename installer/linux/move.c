/* Moving a runner that has system ids into your subordinate range. */
#include <stdlib.h>

#include "access/grants/revoke.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/linux/mapping.h"
#include "installer/account.h"
#include "installer/journal.h"
#include "installer/linux/former.h"
#include "installer/linux/ranges.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "move"

/*
 * chown clears the setuid and setgid bits, which images have. chmod has no way
 * not to follow a link, so each file is opened once, and gets back only the
 * mode that it had.
 */
static const char chown_keeping_mode[] =
    "trap '' HUP INT TERM; from=$1 to=$2; shift 2; for file; do "
    "exec <\"$file\"; mode=$(stat -L -c %a /dev/stdin); "
    "chown --from=\"$from\" \"$to\" /dev/stdin; "
    "chmod \"$mode\" /dev/stdin; done";

/* Only one pair of former ids is kept, so a runner is moved only once. */
static bool
should_move(void)
{
	struct ids former;

	return find_runner() != NULL && needs_mapping() &&
	    !former_ids(&former) && !runner_in_range();
}

static bool
is_half_moved(void)
{
	struct ids former;

	return former_ids(&former) &&
	    (!json_is_true(journal_note(ID, "done")) ||
		!former_account_exists());
}

bool
move_is_due(void)
{
	struct ids new;

	if (!should_move())
		return is_half_moved();

	AUTO_FREE char *offer = step_subids.apply.due();

	return offer != NULL || ranges_choose(&new.uid, &new.gid);
}

static char *
move_due(void)
{
	AUTO_FREE char *name = runner_name();

	if (!move_is_due())
		return NULL;
	return format("move %s and its files to one of your subordinate ids, "
		      "and keep its old id as a locked account",
	    name);
}

/*
 * The locked account gets each old id before the runner gives it up. It is
 * added after groupmod, which would otherwise move it to the new group too.
 */
static bool
change_ids(const struct ids *former)
{
	const struct ids present = runner_ids();
	const char *name = runner()->name;
	struct ids new;
	const bool chosen = ranges_choose(&new.uid, &new.gid);
	AUTO_FREE char *uid = chosen ? format("%u", new.uid) : NULL;
	AUTO_FREE char *gid = chosen ? format("%u", new.gid) : NULL;

	return former_add_group(former) &&
	    (!chosen || present.gid != former->gid ||
		as_root(WORDS("groupmod", "--gid", gid, name))) &&
	    former_add_account(former) &&
	    (!chosen || present.uid != former->uid ||
		as_root(WORDS("usermod", "--uid", uid, name)));
}

/* `kind' is "" for a uid, and ":" for a gid. */
static bool
replace_id(const char *home, const char *kind, uint32_t former, uint32_t new)
{
	AUTO_FREE char *from = format("%s+%u", kind, former);
	AUTO_FREE char *to = format("%s+%u", kind, new);

	return former == new ||
	    (find_as_root(home,
		 WORDS("-type", "f", "-perm", "/6000", "-execdir", "sh", "-ec",
		     chown_keeping_mode, "sh", from, to)) &&
		as_root(WORDS("chown", "-RPh", "--from", from, to, home)));
}

/*
 * Owners and groups are changed apart, since a file in an image may have only
 * one of the runner's two ids.
 */
static bool
move_home(const struct ids *former)
{
	AUTO_FREE char *home = runner_home();
	const struct ids new = runner_ids();

	return replace_id(home, "", former->uid, new.uid) &&
	    replace_id(home, ":", former->gid, new.gid);
}

/* Another's FUSE mount makes find fail, and must not block the upgrade. */
static void
move_temporary_files(const struct ids *former)
{
	const struct ids new = runner_ids();

	if (!give_files(temporary_folders, new.uid, new.gid))
		warning("temporary files of uid %u may be left", former->uid);
}

/*
 * Root owns the home during the move. That keeps the runner out of it, and
 * keeps usermod from changing the owners there, which would clear setuid bits.
 */
static bool
move_runner(const struct ids *former)
{
	if (!end_processes() || !give_home("root") || !change_ids(former) ||
	    !move_home(former) || !give_home(runner()->name))
		return false;
	move_temporary_files(former);
	return true;
}

/* If the offer of subordinate ids was declined, the runner stays as it is. */
static bool
move(void)
{
	struct ids former, new;

	/* From here on no session starts, since set-up is unfinished. */
	if (!check_no_session(NULL))
		exit(1);
	if (should_move() && ranges_choose(&new.uid, &new.gid))
		former_record();
	if (!former_ids(&former))
		return true;
	journal_set_current(false);
	return move_runner(&former);
}

const struct step step_move = { ID, .apply = { move_due, move } };
