/* What the runner may have left about. These steps have only an undo. */
#include "access/grants/revoke.h"
#include "access/ownership/ownership.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/root.h"
#include "installer/steps.h"

const char *const temporary_folders[] = { "/tmp", "/var/tmp", "/dev/shm",
	"/run/lock", "/var/spool/cron/crontabs", "/var/spool/cron/atjobs",
	"/var/spool/cron", "/Users/Shared", NULL };

static char *
processes_due(void)
{
	if (find_runner() == NULL)
		return NULL;
	return format("end any process of %s", runner()->name);
}

const struct step step_processes = { "processes",
	.undo = { processes_due, end_processes } };

static char *
grants_due(void)
{
	if (find_runner() == NULL)
		return NULL;
	return xstrdup("revoke every grant: make the runner's files yours, "
		       "and clear the ACLs");
}

bool
give_files(const char *const *folders, uid_t uid, gid_t gid)
{
	bool done = true;

	for (; *folders != NULL; folders++)
		if (exists(*folders))
			done = ownership_by_root(*folders, uid, gid, as_root) &&
			    done;
	return done;
}

static bool
needs_root_for_files(void)
{
	const bool obstructed = ownership_obstacle() != NULL;

	ownership_end();
	return obstructed || runner()->former_uid != runner()->uid;
}

/*
 * We revoke before root takes any file, so that the guards can still see which
 * files the runner made. The revoke may call sudo. If an administrator started
 * us, it is detached from the terminal, so that sudo cannot ask them for your
 * password.
 */
static bool
revoke_grants(void)
{
	static const char program[] = BINDIR "/claude-safe-grant-access";
	const char *const *revoke = WORDS(program, "--revoke", "--all");
	const struct run_options how = { .detached = was_started_as_root() };
	AUTO_STRINGS struct strings places = { 0 };

	if (!needs_root_for_files())
		return as_you(revoke);
	if (!grant_places(&places))
		return false;
	if (run(revoke, &how) == 0)
		return true;
	say("taking the runner's files as root, and revoking again");
	/* The second revoke reports any file that root could not take. */
	give_files(strings_words(&places), you()->uid, you()->gid);
	return as_you(revoke);
}

const struct step step_grants = { "grants",
	.undo = { grants_due, revoke_grants } };

static char *
files_due(void)
{
	if (find_runner() == NULL)
		return NULL;
	return format("remove the temporary files of %s", runner()->name);
}

/*
 * The runner's files at the top of the folder are removed. Those further down
 * may be work in a folder of yours, so they become yours.
 */
static bool
clear_folder(const char *folder)
{
	AUTO_FREE char *owner = format("%u:%u", you()->uid, you()->gid);
	AUTO_FREE char *uid = format("%u", runner()->uid);
	AUTO_FREE char *former = format("%u", runner()->former_uid);
	const bool removed = find_as_root(folder,
	    WORDS("-maxdepth", "1", "(", "-user", uid, "-o", "-user", former,
		")", "-execdir", "rm", "-rf", "--"));

	return find_as_root(folder,
		   WORDS("(", "-user", uid, "-o", "-user", former, ")",
		       "-execdir", "chown", "-h", owner)) &&
	    removed;
}

/* Another's FUSE mount makes find fail, and must not block the uninstall. */
static bool
clear_files(void)
{
	for (const char *const *at = temporary_folders; *at != NULL; at++)
		if (exists(*at) && !clear_folder(*at))
			warning("files of uid %u may be left in %s",
			    runner()->uid, *at);
	return true;
}

const struct step step_temporary_files = { "temporary-files",
	.undo = { files_due, clear_files } };
