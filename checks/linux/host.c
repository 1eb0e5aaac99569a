#include <limits.h>

#include "base/file.h"
#include "checks/host.h"
#include "checks/linux/sysctl.h"

int
sysctl_value(const char *path)
{
	AUTO_FREE char *text = read_file(path, 64, NULL);
	uint64_t value;

	if (text == NULL || !parse_number(trim(text), INT_MAX, &value))
		return -1;
	return (int)value;
}

struct finding
check_ptrace_scope(void)
{
	const int scope = sysctl_value(PTRACE_SCOPE);

	if (scope == -1)
		return finding(WARN, NULL,
		    "this kernel has no Yama, so a process can read the memory "
		    "of others of the same account");
	if (scope == 0)
		return finding(WARN, "run claude-safe-install",
		    "kernel.yama.ptrace_scope is 0, so a process can read the "
		    "memory of others of the same account");
	return finding(PASS, NULL, "kernel.yama.ptrace_scope is %d", scope);
}

struct finding
check_user_namespaces(void)
{
	if (sysctl_value("/proc/sys/user/max_user_namespaces") == 0)
		return finding(FAIL,
		    "run sudo sysctl user.max_user_namespaces=10000, "
		    "or use --no-confine",
		    "user namespaces are switched off");
	if (sysctl_value("/proc/sys/kernel/unprivileged_userns_clone") == 0)
		return finding(FAIL,
		    "run sudo sysctl kernel.unprivileged_userns_clone=1, "
		    "or use --no-confine",
		    "only root may make user namespaces");
	return finding(PASS, NULL, "user namespaces are switched on");
}
