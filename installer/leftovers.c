/* What the runner may have left about. These steps have only an undo. */
#include "base/say.h"
#include "base/user.h"
#include "installer/root.h"
#include "installer/steps.h"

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

static bool
revoke_grants(void)
{
	static const char program[] = BINDIR "/claude-safe-grant-access";

	return as_you(WORDS(program, "--revoke", "--all"));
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

/* -execdir, because others can rename things here while root is at work. */
static bool
find_and(const char *folder, const char *const *tests_and_command)
{
	AUTO_STRINGS struct strings argv = { 0 };

	strings_add(&argv, "env");
	strings_add(&argv, "PATH=" SYSTEM_PATH);
	strings_add_all(&argv,
	    WORDS("find", "-H", folder, "-xdev", "-ignore_readdir_race",
		"-mindepth", "1"));
	strings_add_all(&argv, tests_and_command);
	strings_add_all(&argv, WORDS("{}", EXECDIR_END));
	return as_root(strings_words(&argv));
}

/*
 * What the runner made at the top goes. What it made further down may be work
 * in a folder of yours, and becomes yours.
 */
static bool
clear_folder(const char *folder)
{
	AUTO_FREE char *owner = format("%u:%u", you()->uid, you()->gid);
	const char *name = runner()->name;
	const bool removed = find_and(folder,
	    WORDS("-maxdepth", "1", "-user", name, "-execdir", "rm", "-rf",
		"--"));

	return find_and(folder,
		   WORDS("-user", name, "-execdir", "chown", "-h", owner)) &&
	    removed;
}

/* Another's FUSE mount makes find fail, and must not block the uninstall. */
static bool
clear_files(void)
{
	static const char *const folders[] = { "/tmp", "/var/tmp", "/dev/shm",
		"/run/lock", "/var/spool/cron/crontabs",
		"/var/spool/cron/atjobs", "/var/spool/cron", "/Users/Shared" };

	for (size_t i = 0; i < COUNT(folders); i++)
		if (exists(folders[i]) && !clear_folder(folders[i]))
			warning("files of uid %u may be left in %s",
			    runner()->uid, folders[i]);
	return true;
}

const struct step step_temporary_files = { "temporary-files",
	.undo = { files_due, clear_files } };
