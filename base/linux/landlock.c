#include <sys/stat.h>
#include <sys/syscall.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <unistd.h>

#include "base/linux/landlock.h"
#include "base/say.h"

#define FILE_RIGHTS \
	(MAY_EXECUTE | MAY_WRITE | MAY_READ | MAY_TRUNCATE | MAY_IOCTL)

/* This flag makes the kernel's audit log report denials after an exec too. */
#define LOG_AFTER_EXEC (1 << 1)
#define LOG_ABI 7

static long
kernel_abi(void)
{
	return syscall(SYS_landlock_create_ruleset, NULL, 0,
	    LANDLOCK_CREATE_RULESET_VERSION);
}

struct ruleset
landlock_known(void)
{
	static const struct ruleset by_abi[] = {
		{ 0, 0, 0 },
		{ MAY_REFER - 1, 0, 0 },
		{ MAY_TRUNCATE - 1, 0, 0 },
		{ MAY_IOCTL - 1, 0, 0 },
		{ MAY_IOCTL - 1, MAY_BIND, 0 },
		{ MAY_ALL, MAY_BIND, 0 },
		{ MAY_ALL, MAY_BIND, SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS },
	};
	const long newest = (long)COUNT(by_abi) - 1;
	const long abi = kernel_abi();

	if (abi < 0)
		return by_abi[0];
	return by_abi[abi < newest ? abi : newest];
}

struct landlock
landlock_begin(struct ruleset wanted)
{
	const struct ruleset known = landlock_known();
	const struct ruleset handled = { wanted.files & known.files,
		wanted.network & known.network, wanted.scopes & known.scopes };

	if ((handled.files | handled.network | handled.scopes) == 0)
		return (struct landlock){ -1, handled };

	const int fd = (int)syscall(
	    SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);

	if (fd == -1)
		die_errno("Landlock");
	return (struct landlock){ fd, handled };
}

void
landlock_allow(
    const struct landlock *landlock, const char *path, uint64_t rights)
{
	AUTO_CLOSE int fd = open(path, O_PATH | O_CLOEXEC);
	struct landlock_path_beneath_attr rule = { .parent_fd = fd,
		.allowed_access = rights & landlock->handled.files };
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		return;
	if (!S_ISDIR(st.st_mode))
		rule.allowed_access &= FILE_RIGHTS;
	/* EBADFD means a pipe or the like, which Landlock ignores. */
	if (rule.allowed_access != 0 &&
	    syscall(SYS_landlock_add_rule, landlock->fd,
		LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == -1 &&
	    errno != EBADFD)
		die_errno("Landlock: %s", path);
}

void
landlock_enforce(struct landlock *landlock)
{
	if (landlock->fd != -1 &&
	    syscall(SYS_landlock_restrict_self, landlock->fd,
		kernel_abi() >= LOG_ABI ? LOG_AFTER_EXEC : 0) == -1)
		die_errno("Landlock");
	close_fd(&landlock->fd);
}
