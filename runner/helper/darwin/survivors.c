#include <sys/proc_info.h>

#include <libproc.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/darwin/libsandbox.h"
#include "base/say.h"
#include "channel/request.h"
#include "runner/helper/darwin/survivors.h"

/* Above the kernel's own limit for one account. */
#define PROCESSES_MAX 32768
#define ROUNDS 200
#define PAUSE_US 5000

static int
check_lookup(pid_t pid, const char *service)
{
	return sandbox_check(pid, "mach-lookup",
	    SANDBOX_FILTER_GLOBAL_NAME | SANDBOX_CHECK_NO_REPORT, service);
}

/*
 * Only our profile refuses the first name and allows the second. Asking in this
 * order means that a process which enters another sandbox meanwhile is not
 * taken for ours. proc_pidinfo() fails for a zombie.
 */
static bool
is_survivor(pid_t pid, const char *service)
{
	struct proc_bsdinfo info;

	return pid > 1 && check_lookup(pid, SEATBELT_MARK "none") == 1 &&
	    check_lookup(pid, service) == 0 &&
	    proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof(info)) > 0;
}

/*
 * A process may fork and exit between being listed and being checked, so we go
 * on until two lists in a row agree.
 */
void
survivors_kill(const char *mark)
{
	static pid_t lists[2][PROCESSES_MAX];
	AUTO_FREE char *service = format(SEATBELT_MARK "%s", mark);
	int size = 0;
	bool found = false;

	for (unsigned round = 0; round < ROUNDS; round++) {
		pid_t *pids = lists[round % 2];
		const int before = size;

		size = proc_listpids(
		    PROC_UID_ONLY, getuid(), pids, sizeof(lists[0]));
		if (size <= 0)
			break;
		found = false;
		for (size_t i = 0; i < (size_t)size / sizeof(pid_t); i++)
			if (is_survivor(pids[i], service))
				found |= kill(pids[i], SIGKILL) == 0;
		if (found)
			usleep(PAUSE_US);
		else if (size == before &&
		    memcmp(lists[0], lists[1], (size_t)size) == 0)
			return;
	}
	warning("some of the session's processes may still run; see ps -U %u",
	    getuid());
}
