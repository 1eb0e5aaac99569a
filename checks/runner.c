#include <pwd.h>

#include "base/say.h"
#include "base/user.h"
#include "checks/runner.h"

struct ids
runner_ids(void)
{
	const struct passwd *entry = getpwnam(runner()->name);

	if (entry == NULL)
		die("the account %s is gone", runner()->name);
	return (struct ids){ entry->pw_uid, entry->pw_gid };
}

struct finding
no_runner(void)
{
	return finding(FAIL, REPAIR ", or use --no-account",
	    "%s has no runner account yet", you()->name);
}
