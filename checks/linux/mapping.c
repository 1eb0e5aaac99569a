#include "checks/linux/mapping.h"
#include "base/linux/subids.h"
#include "base/user.h"
#include "checks/host.h"
#include "checks/programs.h"
#include "checks/runner.h"

#define SO_FILES_STAY ", so the files that a session makes stay the runner's"

bool
needs_mapping(void)
{
	return you()->uid != 0;
}

bool
have_uidmap(void)
{
	return have_program("newuidmap") && have_program("newgidmap");
}

static bool
in_your_range(const char *file, uint32_t id)
{
	AUTO_SUBIDS struct subids ids =
	    subids_read(file, you()->name, you()->uid);

	return subids_hold(&ids, id, true);
}

bool
runner_in_range(void)
{
	const struct ids ids = runner_ids();

	return in_your_range(SUBUID, ids.uid) && in_your_range(SUBGID, ids.gid);
}

struct finding
check_uidmap(void)
{
	if (!needs_mapping())
		return finding(PASS, NULL, "root needs no newuidmap");
	if (!have_uidmap())
		return finding(
		    WARN, REPAIR, "newuidmap is not installed" SO_FILES_STAY);
	return finding(PASS, NULL, "newuidmap and newgidmap are installed");
}

struct finding
check_runner_ids(void)
{
	if (find_runner() == NULL)
		return no_runner();
	if (!needs_mapping())
		return finding(PASS, NULL, "root needs no subordinate ids");
	if (!runner_in_range())
		return finding(WARN, REPAIR,
		    "the ids of %s are not among yours in " SUBUID
		    " and " SUBGID SO_FILES_STAY,
		    runner()->name);
	return finding(PASS, NULL,
	    "the ids of %s are among your subordinate ids", runner()->name);
}
