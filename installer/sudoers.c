/* The rule that lets you, and nobody else, act as your runner. */
#include <sys/stat.h>

#include <errno.h>

#include "base/file.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/account.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "sudoers"

/* The last rule that matches wins, so the name sorts late. */
static char *
rule_path(void)
{
	return format("/etc/sudoers.d/zz-claude-safe-%u", you()->uid);
}

/* Some systems let only root look into the folder. */
static bool
surely_missing(const char *path)
{
	struct stat st;

	return stat(path, &st) == -1 && errno == ENOENT;
}

/* With -k, a password that sudo remembers cannot be mistaken for the rule. */
static bool
rule_works(void)
{
	return run(WORDS("sudo", "-k", "-n", "-u", runner()->name, "true"),
		   &(struct run_options){ .quiet = true, .no_input = true }) ==
	    0;
}

static char *
write_due(void)
{
	AUTO_FREE char *path = rule_path();
	AUTO_FREE char *name = runner_name();

	if (find_runner() != NULL && json_is_true(journal_note(ID, "done")) &&
	    !surely_missing(path) && rule_works())
		return NULL;
	return format("let %s run commands as %s without a password, in %s",
	    you()->name, name, path);
}

/* #UID needs no quoting, whatever the person's name holds. */
static bool
write_rule(void)
{
	AUTO_FREE char *path = rule_path();
	AUTO_FREE char *text = format("# Written by claude-safe-install.\n"
				      "Defaults>%s use_pty\n"
				      "#%u ALL=(%s) NOPASSWD: ALL\n",
	    runner()->name, you()->uid, runner()->name);

	if (!put_file(path, text, "440", WORDS("visudo", "-c", "-q", "-f")))
		return false;
	if (rule_works())
		return true;
	say("sudo does not follow %s; make \"@includedir /etc/sudoers.d\" "
	    "the last line of %s",
	    path,
	    exists("/etc/NIXOS")
		? "security.sudo.extraConfig in configuration.nix"
		: "/etc/sudoers, with sudo visudo");
	return false;
}

static char *
remove_due(void)
{
	AUTO_FREE char *path = rule_path();

	if (find_runner() == NULL && !journal_has_step(ID) && !file_left(path))
		return NULL;
	return format("remove %s", path);
}

static bool
remove_rule(void)
{
	AUTO_FREE char *path = rule_path();

	return remove_file(path);
}

const struct step step_sudoers = { ID, .apply = { write_due, write_rule },
	.undo = { remove_due, remove_rule } };
