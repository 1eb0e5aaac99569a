#include <sched.h>
#include <unistd.h>

#include "base/run.h"
#include "checks/bash_sandbox.h"
#include "checks/programs.h"

/* No sysctl shows that a container or AppArmor would refuse, so we try it. */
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
