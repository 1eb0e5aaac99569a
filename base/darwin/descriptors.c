#include <sys/resource.h>
#include <sys/sysctl.h>
#include <sys/types.h>

#include <fcntl.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/say.h"

void
make_pipe(int fds[2])
{
	if (pipe(fds) == -1 || fcntl(fds[0], F_SETFD, FD_CLOEXEC) == -1 ||
	    fcntl(fds[1], F_SETFD, FD_CLOEXEC) == -1)
		die_errno("pipe");
}

/* The hard limit is usually infinite, but the kernel has a lower one. */
void
raise_descriptor_limit(void)
{
	struct rlimit files;
	int most;
	size_t size = sizeof(most);

	if (getrlimit(RLIMIT_NOFILE, &files) == -1 ||
	    sysctlbyname("kern.maxfilesperproc", &most, &size, NULL, 0) == -1)
		die_errno("cannot learn the limit on open files");
	files.rlim_cur =
	    files.rlim_max < (rlim_t)most ? files.rlim_max : (rlim_t)most;
	if (setrlimit(RLIMIT_NOFILE, &files) == -1)
		die_errno("setrlimit");
}
