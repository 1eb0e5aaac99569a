#include <sys/wait.h>

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "runner/sandbox/linux/children.h"

#define STATUS_MAX 16384

static bool
is_child(int proc, const char *pid)
{
	AUTO_FREE char *path = format("%s/status", pid);
	AUTO_FREE char *status = read_beneath(proc, path, STATUS_MAX, NULL);
	AUTO_FREE char *line = format("\nPPid:\t%d\n", getpid());

	return status != NULL && strstr(status, line) != NULL;
}

static void
kill_children(void)
{
	AUTO_CLOSE int proc = open("/proc", O_RDONLY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };
	uint64_t pid;

	if (proc == -1 || list_folder(proc, &names) == -1)
		die_errno("/proc");
	for (size_t i = 0; i < names.count; i++)
		if (parse_number(names.items[i], INT32_MAX, &pid) &&
		    is_child(proc, names.items[i]))
			kill((pid_t)pid, SIGKILL);
}

void
children_end(void)
{
	for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) != -1;) {
		if (ended != 0)
			continue;
		kill_children();
		waitpid(-1, NULL, 0);
	}
}
