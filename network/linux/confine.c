#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/linux/filter.h"
#include "base/linux/landlock.h"
#include "base/path.h"
#include "base/say.h"
#include "base/text.h"
#include "network/confine.h"

/* What the resolver's modules and the TLS library load as they go. */
static const char *const readable[] = { "/etc", "/usr", "/lib", "/lib64",
	"/nix/store", "/var/lib/ca-certificates", "/var/lib/sss/mc" };

/* Names that an architecture lacks are skipped. */
static const char calls[] =
    "accept accept4 access bind brk clock_gettime clock_gettime64 "
    "clock_nanosleep close connect epoll_create1 epoll_ctl epoll_pwait "
    "epoll_wait eventfd2 exit exit_group faccessat faccessat2 fcntl fcntl64 "
    "fstat fstat64 fstatat64 futex futex_time64 getdents64 getegid geteuid "
    "getgid getpeername getpid getrandom getsockname getsockopt gettid "
    "gettimeofday getuid _llseek lseek madvise mmap mmap2 mprotect mremap "
    "munmap nanosleep newfstatat pipe pipe2 poll ppoll ppoll_time64 pread64 "
    "read readv recv recvfrom recvmsg restart_syscall rseq rt_sigaction "
    "rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield send sendmmsg "
    "sendmsg sendto set_robust_list setsockopt shutdown socketpair stat "
    "stat64 statx sysinfo timerfd_create timerfd_settime uname write writev";

void
proxy_hide(void)
{
	if (prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == -1)
		die_errno("cannot protect the proxy's memory");
}

/* Without Landlock, seccomp still lets nothing be written or run. */
static void
limit_files(void)
{
	struct landlock landlock = landlock_begin(
	    (struct ruleset){ MAY_ALL, MAY_BIND, SCOPE_SIGNALS });
	/* This is often a link into /run, whose target gets replaced. */
	AUTO_FREE char *resolver = realpath("/etc/resolv.conf", NULL);
	AUTO_FREE char *folder =
	    path_parent(resolver != NULL ? resolver : "/etc/resolv.conf");

	for (size_t i = 0; i < COUNT(readable); i++)
		landlock_allow(&landlock, readable[i], MAY_READ | MAY_LIST);
	landlock_allow(&landlock, folder, MAY_READ | MAY_LIST);
	landlock_enforce(&landlock);
}

static void
allow_if(scmp_filter_ctx filter, int call, unsigned argument, uint32_t mask,
    uint32_t value)
{
	filter_call_if(filter, SCMP_ACT_ALLOW, call, argument, mask, value);
}

static void
limit_calls(void)
{
	static const uint32_t families[] = { AF_INET, AF_INET6, AF_UNIX,
		AF_NETLINK };
	const uint32_t writing = O_ACCMODE | O_CREAT | O_TRUNC;
	/* On ENOSYS libc falls back from clone3, whose flags we cannot see. */
	scmp_filter_ctx filter = filter_new(SCMP_ACT_ERRNO(ENOSYS));
	AUTO_STRINGS struct strings names = { 0 };

	strings_split(&names, calls, " ");
	for (size_t i = 0; i < names.count; i++) {
		const int call = seccomp_syscall_resolve_name(names.items[i]);

		if (call != __NR_SCMP_ERROR)
			filter_calls(filter, SCMP_ACT_ALLOW, &call, 1);
	}
	for (size_t i = 0; i < COUNT(families); i++)
		allow_if(filter, SCMP_SYS(socket), 0, UINT32_MAX, families[i]);
	allow_if(filter, SCMP_SYS(open), 1, writing, O_RDONLY);
	allow_if(filter, SCMP_SYS(openat), 2, writing, O_RDONLY);
	allow_if(filter, SCMP_SYS(ioctl), 1, UINT32_MAX, FIONREAD);
	allow_if(filter, SCMP_SYS(ioctl), 1, UINT32_MAX, FIONBIO);
	allow_if(filter, SCMP_SYS(clone), 0, CLONE_THREAD, CLONE_THREAD);
	filter_must(seccomp_load(filter));
	seccomp_release(filter);
}

void
proxy_confine(void)
{
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == -1)
		die_errno("cannot confine the proxy");
	limit_files();
	limit_calls();
}
