#include <sys/resource.h>

#include <fcntl.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/say.h"

void
make_pipe(int fds[2])
{
	if (pipe2(fds, O_CLOEXEC) == -1)
		die_errno("pipe");
}

void
raise_descriptor_limit(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == -1)
		die_errno("getrlimit");
	files.rlim_cur = files.rlim_max;
	if (setrlimit(RLIMIT_NOFILE, &files) == -1)
		die_errno("setrlimit");
}
