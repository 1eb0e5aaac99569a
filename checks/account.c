#include <sys/stat.h>

#include <grp.h>
#include <pwd.h>

#include "base/path.h"
#include "base/setup.h"
#include "base/text.h"
#include "base/user.h"
#include "checks/account.h"
#include "checks/host.h"

struct finding
check_setup(void)
{
	const char *job = setup_unfinished();

	if (job != NULL)
		return finding(FAIL,
		    "run claude-safe-install or claude-safe-uninstall",
		    "the last %s is unfinished", job);
	if (find_runner() == NULL)
		return no_runner();
	if (setup_outdated())
		return finding(WARN, REPAIR, "your set-up needs an upgrade");
	return finding(PASS, NULL, "your runner is %s", runner()->name);
}

struct finding
check_runner_shell(void)
{
	const struct passwd *entry =
	    find_runner() != NULL ? getpwnam(runner()->name) : NULL;

	if (entry == NULL)
		return no_runner();
	if (!words_have(WORDS("nologin", "false"), path_name(entry->pw_shell)))
		return finding(WARN, REPAIR, "%s has a login shell, %s",
		    runner()->name, entry->pw_shell);
	return finding(PASS, NULL, "%s has no login shell", runner()->name);
}

/*
 * A group such as docker or disk would let the runner bypass every wall.
 */
struct finding
check_runner_groups(void)
{
	if (find_runner() == NULL)
		return no_runner();

	const char *name = runner()->name;
	const struct group *own = getgrnam(name);

	if (own == NULL || own->gr_gid != runner_ids().gid ||
	    runner_in_other_group())
		return finding(
		    FAIL, REPAIR, "%s is in a group other than its own", name);
	return finding(PASS, NULL, "%s is in its own group only", name);
}

struct finding
check_runner_home(void)
{
	struct stat st;

	if (find_runner() == NULL)
		return no_runner();

	const char *home = runner()->home;

	if (stat(home, &st) == -1)
		return finding(
		    FAIL, REPAIR, "the runner's home, %s, is missing", home);
	if (st.st_uid != runner_ids().uid || (st.st_mode & 0777) != 0700)
		return finding(FAIL, REPAIR,
		    "%s must belong to %s and have mode 0700", home,
		    runner()->name);
	return finding(PASS, NULL, "%s is private", home);
}
