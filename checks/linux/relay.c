/*
 * A session's chmod of a file of yours is relayed through a seccomp listener.
 * The kernel allows a process only one, and that includes its ancestors'.
 */
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <unistd.h>

#include "base/run.h"
#include "base/say.h"
#include "checks/host.h"

static bool
listening_is_refused(void)
{
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
	    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
		SECCOMP_FILTER_FLAG_NEW_LISTENER,
		&(struct sock_fprog){ 1, &allow }) == -1 &&
	    errno == EBUSY;
}

/* The only way to ask is to try, and a filter cannot be taken off again. */
static bool
listener_is_taken(void)
{
	if (prctl(PR_GET_SECCOMP, 0, 0, 0, 0) != SECCOMP_MODE_FILTER)
		return false;

	const pid_t pid = fork();

	if (pid == -1)
		die_errno("fork");
	if (pid == 0)
		_exit(listening_is_refused());
	return wait_for(pid) == 1;
}

struct finding
check_chmod_relay(void)
{
	if (listener_is_taken())
		return finding(WARN,
		    "run chmod yourself; under WSL, networkingMode=nat in "
		    ".wslconfig lifts this",
		    "a session cannot change the mode or times of your files "
		    "here, since a parent process holds the only seccomp "
		    "listener");
	return finding(
	    PASS, NULL, "a session can change the mode of your files");
}
