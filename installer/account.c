#include "installer/account.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

char *
runner_name(void)
{
	char *name = name_in_use();

	if (name != NULL)
		return name;
	if (name_is_free(RUNNER_NAME))
		return xstrdup(RUNNER_NAME);
	if (!name_is_free(name = format(RUNNER_NAME "-%u", you()->uid)))
		die("an account, group or folder in " RUNNER_HOMES
		    " is called %s, "
		    "and is not your runner's; remove or rename it",
		    name);
	return name;
}

char *
runner_home(void)
{
	AUTO_FREE char *name = runner_name();

	return path_join(RUNNER_HOMES, name);
}
