/*
 * libexec/private.so, which is preloaded into Claude's own process in the view.
 * Claude's commands have its uid, and so could use its descriptors and read its
 * memory, through /proc or ptrace(2). The flag that forbids this is reset by
 * execve(2), so only code in Claude's own process can set it.
 *
 * This is linked against nothing, to load beside any C library.
 */
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <fcntl.h>
#include <unistd.h>

#include "channel/login.h"
#include "channel/status.h"

/*
 * Claude and its wrappers hold the login. Any other program that loads this
 * library is left as it is, and can be debugged.
 */
__attribute__((constructor)) static void
keep_private(void)
{
	if (syscall(SYS_fcntl, LOGIN_FD, F_GETFD) != -1 &&
	    prctl(PR_SET_DUMPABLE, 0) == -1)
		_exit(OUR_FAILURE);
}
