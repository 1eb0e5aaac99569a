#include <grp.h>
#include <limits.h>
#include <stdio.h>

#include "base/file.h"
#include "base/user.h"
#include "checks/host.h"
#include "checks/linux/sysctl.h"
#include "checks/runner.h"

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
		return finding(WARN, REPAIR,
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

bool
runner_in_other_group(void)
{
	gid_t only;
	int count = 1;

	return getgrouplist(runner()->name, runner_ids().gid, &only, &count) ==
	    -1;
}

struct finding
check_local_groups(void)
{
	FILE *file = fopen("/etc/group", "re");
	const struct runner *account = find_runner();
	const struct group *group;
	bool extra = false;

	if (file == NULL)
		return finding(WARN, NULL, "/etc/group cannot be read");
	while (account != NULL && (group = fgetgrent(file)) != NULL)
		if (!equal(group->gr_name, account->name))
			extra |= group->gr_gid == account->gid ||
			    words_have((const char *const *)group->gr_mem,
				account->name);
	fclose(file);
	if (extra)
		return finding(FAIL, REPAIR,
		    "%s is in a group other than its own", account->name);
	return finding(PASS, NULL, "the runner is in no other local group");
}
