/* The runner's home, which holds the login and Claude's history. */
#include <sys/stat.h>

#include <errno.h>

#include "base/escape.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/account.h"
#include "installer/account.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "runner-home"
#define HISTORY "claude-safe-history"

static char *
make_due(void)
{
	AUTO_FREE char *home = runner_home();

	if (passes(check_runner_home))
		return NULL;
	return format("make %s its home, with mode 0700", home);
}

bool
give_home(const char *owner)
{
	AUTO_FREE char *home = runner_home();

	return as_root(WORDS(
	    "install", "-d", "-m", "0700", "-o", owner, "-g", owner, home));
}

static bool
make(void)
{
	return give_home(runner()->name);
}

bool
history_exists(void)
{
	AUTO_FREE char *home = find_runner() != NULL ? runner_home() : NULL;

	return home != NULL && exists(home);
}

bool
keeping_history(void)
{
	return journal_note(ID, "keep-in") != NULL;
}

char *
free_name_in_home(const char *name)
{
	char *path = format("%s/%s", you()->home, name);

	for (unsigned n = 2; exists(path); n++) {
		free_pointer(&path);
		path = format("%s/%s-%u", you()->home, name, n);
	}
	return path;
}

void
keep_history(void)
{
	AUTO_FREE char *path = free_name_in_home(HISTORY);

	journal_set_note(ID, "keep-in", json_bytes(path));
}

/* Root packs and you unpack, so the copy is yours and has no ACLs. */
static bool
copy_out(const char *home, const char *copy)
{
	int fds[2];

	if (mkdir(copy, 0700) == -1 && errno != EEXIST) {
		warning_errno("%s", copy);
		return false;
	}
	/* An earlier attempt may have left folders that cannot be written. */
	if (!as_you(WORDS("chmod", "-R", "u+rwX", copy)))
		return false;
	make_pipe(fds);

	const pid_t pack = spawn_as_root(WORDS("tar", "-C", home, "-cf-", "."),
	    &(struct run_options){ .output = fds[1], .no_input = true });
	const pid_t unpack = spawn(WORDS("tar", "-C", copy, "--no-same-owner",
				       "--no-same-permissions", "-xf-"),
	    &(struct run_options){ .input = fds[0] });

	close_fd(&fds[0]);
	close_fd(&fds[1]);

	const bool packed = wait_for(pack) == 0;

	if (wait_for(unpack) != 0 || !packed)
		return false;
	print("Claude's history and login are now in %s.", copy);
	return true;
}

static char *
remove_due(void)
{
	if (!history_exists())
		return NULL;

	AUTO_FREE char *home = runner_home();

	return format(
	    "remove %s, which holds Claude's history and login", home);
}

static bool
remove_home(void)
{
	AUTO_FREE char *home = runner_home();
	AUTO_FREE char *copy = json_bytes_value(journal_note(ID, "keep-in"));

	return (copy == NULL || copy_out(home, copy)) &&
	    as_root(WORDS("find", home, "-xdev", "-delete"));
}

const struct step step_runner_home = { ID, .apply = { make_due, make },
	.undo = { remove_due, remove_home } };
