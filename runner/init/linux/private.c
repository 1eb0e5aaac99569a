/*
 * libexec/private.so, which Claude is started with. Its commands have its uid,
 * and so could use its descriptors and read its memory, through /proc or
 * ptrace(2). The flag that forbids this is reset by execve(2), so only code in
 * Claude's own process can set it.
 *
 * This is linked against nothing, to load beside any C library.
 */
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "channel/login.h"
#include "channel/status.h"

#define PRELOAD "LD_PRELOAD="
#define OURS PRELOAD LOGIN_LIBRARY

/* Not with unsetenv(3): bash has its own, which does nothing this early. */
static void
leave_environment(void)
{
	char **variable = environ;

	while (*variable != NULL && strncmp(*variable, OURS, strlen(OURS)) != 0)
		variable++;
	if (*variable == NULL)
		return;

	const char *rest = *variable + strlen(OURS);

	if (*rest == ':')
		memmove(*variable + strlen(PRELOAD), rest + 1, strlen(rest));
	else
		for (; *variable != NULL; variable++)
			variable[0] = variable[1];
}

/* A wrapper holds the login too. A command does not, and can be debugged. */
__attribute__((constructor)) static void
keep_private(void)
{
	if (syscall(SYS_fcntl, LOGIN_FD, F_GETFD) == -1)
		leave_environment();
	else if (prctl(PR_SET_DUMPABLE, 0) == -1)
		_exit(OUR_FAILURE);
}
