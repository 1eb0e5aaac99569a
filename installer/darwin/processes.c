#include "base/user.h"
#include "installer/root.h"
#include "installer/steps.h"

#define NONE_FOUND 1

/*
 * The bootout keeps launchd from restarting the runner's agents, and fails if
 * there are none. kill(-1) ends all other processes at once, but its caller
 * too, so only pkill's status tells whether we succeeded.
 */
bool
end_processes(void)
{
	const struct run_options how = { .no_input = true, .quiet = true };
	AUTO_FREE char *uid = format("%u", runner()->uid);
	AUTO_FREE char *domain = format("user/%s", uid);

	wait_for(spawn_as_root(WORDS("launchctl", "bootout", domain), &how));
	wait_for(spawn_as_root(WORDS("sudo", "-u", runner()->name, "--", "sh",
				   "-c", "kill -s KILL -- -1"),
	    &how));
	return wait_for(spawn_as_root(
		   WORDS("pkill", "-KILL", "-u", uid), &how)) <= NONE_FOUND;
}
