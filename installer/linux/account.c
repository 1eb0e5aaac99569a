/* The runner's entries in the user and group databases. */
#include <grp.h>
#include <pwd.h>

#include "base/path.h"
#include "base/user.h"
#include "checks/account.h"
#include "installer/account.h"
#include "installer/journal.h"
#include "installer/linux/ranges.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "account"

bool
name_is_free(const char *name)
{
	AUTO_FREE char *home = path_join(RUNNER_HOMES, name);

	return getpwnam(name) == NULL && getgrnam(name) == NULL &&
	    !exists(home);
}

char *
name_in_use(void)
{
	const char *name = json_string_value(journal_note(ID, "name"));

	if (find_runner() != NULL)
		return xstrdup(runner()->name);
	if (name == NULL || after(name, RUNNER_NAME) == NULL)
		return NULL;
	return getpwnam(name) == NULL ? xstrdup(name) : NULL;
}

static char *
create_due(void)
{
	AUTO_FREE char *name = runner_name();

	if (find_runner() == NULL)
		return format("create the account %s: locked, with no login "
			      "shell and no group but its own",
		    name);
	if (passes(check_runner_shell) && passes(check_runner_groups))
		return NULL;
	return format("lock %s again, and take away its login shell and its "
		      "other groups",
	    name);
}

static char *
no_shell(void)
{
	char *nologin = system_program("nologin");

	return nologin != NULL ? nologin : xstrdup("/bin/false");
}

bool
add_account(const char *name, const char *home, const char *comment,
    const char *const *options)
{
	AUTO_FREE char *shell = no_shell();
	AUTO_STRINGS struct strings argv = { 0 };

	strings_add_all(&argv,
	    WORDS("useradd", "--system", "--gid", name, "--groups", "",
		"--shell", shell, "--no-create-home", "--no-log-init",
		"--home-dir", home, "--comment", comment));
	strings_add_all(&argv, options);
	strings_add(&argv, name);
	return as_root(strings_words(&argv));
}

static bool
repair(const char *name)
{
	AUTO_FREE char *shell = no_shell();

	return as_root(WORDS("usermod", "--lock", "--gid", name, "--groups", "",
	    "--shell", shell, name));
}

/* SYS_UID_MAX keeps useradd from warning that the uid is high. */
static bool
add_runner(const char *name, const uint32_t *chosen)
{
	AUTO_FREE char *home = runner_home();
	AUTO_FREE char *comment = format(RUNNER_COMMENT, you()->uid);

	if (chosen == NULL)
		return add_account(name, home, comment, WORDS(NULL));

	AUTO_FREE char *uid = format("--uid=%u", *chosen);
	AUTO_FREE char *key = format("--key=SYS_UID_MAX=%u", *chosen);

	return add_account(name, home, comment, WORDS(uid, key));
}

static bool
add_group(const char *name, const uint32_t *chosen)
{
	AUTO_FREE char *gid =
	    chosen != NULL ? format("--gid=%u", *chosen) : xstrdup("--");

	return getgrnam(name) != NULL ||
	    as_root(WORDS("groupadd", "--system", gid, name));
}

/* Where you have no subordinate ids to use, the system picks its own. */
static bool
create(void)
{
	AUTO_FREE char *name = runner_name();
	uint32_t uid, gid;
	const bool chosen = ranges_choose(&uid, &gid);

	journal_set_note(ID, "name", json_string(name));
	if (!add_group(name, chosen ? &gid : NULL))
		return false;
	if (find_runner() != NULL)
		return repair(name);
	return add_runner(name, chosen ? &uid : NULL);
}

static char *
delete_due(void)
{
	AUTO_FREE char *name = name_in_use();

	return name != NULL ? format("delete the account %s", name) : NULL;
}

/*
 * userdel needs --force, since a killed process may not have been reaped yet.
 */
static bool
delete_account(void)
{
	AUTO_FREE char *name = runner_name();

	journal_set_note(ID, "name", json_string(name));
	if (find_runner() != NULL &&
	    !as_root(WORDS("userdel", "--force", name)))
		return false;
	return getgrnam(name) == NULL || as_root(WORDS("groupdel", name));
}

const struct step step_account = { ID, .apply = { create_due, create },
	.undo = { delete_due, delete_account } };
