/* The runner's account. */
#include <unistd.h>

#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/account.h"
#include "checks/darwin/groups.h"
#include "checks/macos.h"
#include "installer/account.h"
#include "installer/directory.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "account"
#define LOOKUPS 20
#define LOOKUP_PAUSE_US 250000

static int
execute(const char *const *argv, char **output)
{
	const struct run_options how = { .no_input = true,
		.quiet = output != NULL };

	return output != NULL ? capture(argv, &how, output, NULL)
			      : wait_for(spawn_as_root(argv, &how));
}

bool
name_is_free(const char *name)
{
	AUTO_FREE char *home = path_join(RUNNER_HOMES, name);
	AUTO_FREE char *user = directory_read(execute, "/Users", name);
	AUTO_FREE char *group = directory_read(execute, "/Groups", name);

	return user == NULL && group == NULL && !exists(home);
}

/*
 * Our group is made first and deleted last, and its comment says whose it is.
 */
static char *
your_group(const char *name)
{
	AUTO_FREE char *comment = format(RUNNER_COMMENT, you()->uid);
	AUTO_FREE char *group = directory_read(execute, "/Groups", name);
	AUTO_FREE char *said =
	    group != NULL ? dscl_value(group, "RealName") : NULL;

	return said != NULL && equal(said, comment) ? xstrdup(group) : NULL;
}

char *
name_in_use(void)
{
	AUTO_FREE char *second = format(RUNNER_NAME "-%u", you()->uid);
	const char *const names[] = { RUNNER_NAME, second };

	if (find_runner() != NULL)
		return xstrdup(runner()->name);
	for (size_t i = 0; i < COUNT(names); i++) {
		AUTO_FREE char *group = your_group(names[i]);

		if (group != NULL)
			return xstrdup(names[i]);
	}
	return NULL;
}

static unsigned
id_for(const char *name)
{
	AUTO_FREE char *group = your_group(name);
	AUTO_FREE char *number =
	    group != NULL ? dscl_value(group, "PrimaryGroupID") : NULL;
	uint64_t id;

	if (find_runner() != NULL)
		return runner()->uid;
	if ((number == NULL || !parse_number(number, INT32_MAX, &id)) &&
	    (id = directory_free_id(execute)) == 0)
		die("every id from 450 to 499 is taken; see dscl . -list /Users UniqueID");
	return (unsigned)id;
}

static bool
with_account(bool (*job)(directory_fn *, const struct account *))
{
	AUTO_FREE char *name = runner_name();
	AUTO_FREE char *home = runner_home();
	AUTO_FREE char *comment = format(RUNNER_COMMENT, you()->uid);

	return job(
	    execute, &(struct account){ name, home, comment, id_for(name) });
}

static char *
create_due(void)
{
	AUTO_FREE char *name = runner_name();

	if (find_runner() == NULL)
		return format(
		    "create the account %s: hidden and locked, with no login shell and no group but its own",
		    name);
	if (with_account(directory_settled) && passes(check_runner_groups))
		return NULL;
	return format(
	    "hide and lock %s again, and take away its login shell and its other groups",
	    name);
}

/*
 * A membership through another group cannot be removed; the checks report it.
 */
static void
leave_groups(void)
{
	AUTO_STRINGS struct strings groups = { 0 };

	runner_other_groups(&groups);
	for (size_t i = 0; i < groups.count; i++)
		as_root(WORDS("dseditgroup", "-o", "edit", "-d", runner()->name,
		    "-t", "user", groups.items[i]));
}

/* getpwnam(3) may lag behind the directory. */
static bool
create(void)
{
	if (!with_account(directory_create))
		return false;
	for (unsigned i = 0; i < LOOKUPS; i++) {
		as_root(WORDS("dscacheutil", "-flushcache"));
		if (find_runner() != NULL) {
			leave_groups();
			return true;
		}
		usleep(LOOKUP_PAUSE_US);
	}
	say("the account has been made, but macOS does not find it yet");
	return false;
}

static char *
delete_due(void)
{
	AUTO_FREE char *name = name_in_use();

	return name != NULL ? format("delete the account %s", name) : NULL;
}

static bool
delete_account(void)
{
	AUTO_FREE char *name = runner_name();

	/* Revoking may have made launchd start the runner's agents again. */
	if (find_runner() != NULL && !end_processes())
		return false;

	const enum removal removal = directory_delete(execute, name);

	if (removal == REMOVAL_REFUSED)
		warning(
		    "macOS refused to delete %s, which stays hidden and locked, with no home and "
		    "no sudo rule; to delete it, run claude-safe-uninstall again at this Mac's own "
		    "screen, and allow it when asked",
		    name);
	return removal != REMOVAL_FAILED;
}

/* Here an ACL gives you the right to take a file, whatever the runner's id. */
bool
move_is_due(void)
{
	return false;
}

const struct step step_account = { ID, .apply = { create_due, create },
	.undo = { delete_due, delete_account } };
