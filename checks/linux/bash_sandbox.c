#include <sched.h>
#include <unistd.h>

#include "base/run.h"
#include "checks/bash_sandbox.h"
#include "checks/programs.h"
#include "sync/settings.h"

/* No sysctl tells of a container's or AppArmor's refusal, so we try. */
static bool
namespaces_work(void)
{
	const pid_t pid = fork();

	if (pid == 0)
		_exit(
		    unshare(CLONE_NEWUSER) == -1 || unshare(CLONE_NEWNS) == -1);
	return pid != -1 && wait_for(pid) == 0;
}

bool
bash_sandbox_can_run(void)
{
	return have_program("bwrap") && have_program("socat") &&
	    namespaces_work();
}

struct finding
check_bash_sandbox(void)
{
	AUTO_FREE char *path = settings_path();
	AUTO_FREE char *error = NULL;
	json_auto_t *settings = settings_read(path, &error);

	if (settings_sandbox_enabled(settings))
		return finding(PASS, NULL, "sandbox.enabled is on in %s", path);
	if (!bash_sandbox_can_run())
		return finding(
		    PASS, NULL, "this host cannot run Claude's own sandbox");
	if (settings == NULL)
		return finding(WARN, "put that right, and run sync-deny-paths",
		    "%s", error);
	return finding(WARN, "run sync-deny-paths",
	    "sandbox.enabled is not true in %s", path);
}
