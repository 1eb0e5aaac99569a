/*
 * The seccomp filter that refuses the calls which no namespace confines, or
 * which could undo the view.
 */
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <errno.h>
#include <linux/btrfs.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <unistd.h>

#include "base/linux/filter.h"
#include "base/memory.h"
#include "runner/init/linux/filters.h"

#define REFUSE SCMP_ACT_ERRNO(EPERM)

static const int refused[] = { SCMP_SYS(add_key), SCMP_SYS(keyctl),
	SCMP_SYS(request_key), SCMP_SYS(bpf), SCMP_SYS(init_module),
	SCMP_SYS(finit_module), SCMP_SYS(delete_module), SCMP_SYS(kexec_load),
	SCMP_SYS(kexec_file_load), SCMP_SYS(open_by_handle_at), SCMP_SYS(setns),
	SCMP_SYS(syslog), SCMP_SYS(userfaultfd) };

/*
 * A filter cannot see clone3's flags, or what is asked of an io_uring. These
 * calls fail with ENOSYS, which makes programs fall back to older ones.
 */
static const int absent[] = { SCMP_SYS(clone3), SCMP_SYS(io_uring_setup),
	SCMP_SYS(io_uring_enter), SCMP_SYS(io_uring_register), SCMP_SYS(fsopen),
	SCMP_SYS(fsconfig), SCMP_SYS(fsmount), SCMP_SYS(fspick),
	SCMP_SYS(move_mount), SCMP_SYS(open_tree), SCMP_SYS(mount_setattr) };

static const int mounting[] = { SCMP_SYS(mount), SCMP_SYS(umount),
	SCMP_SYS(umount2), SCMP_SYS(pivot_root) };

/* These requests type at a terminal, or change how it treats what is typed. */
static const uint32_t terminal_requests[] = { TIOCSTI, TIOCLINUX, TIOCSETD };

/*
 * btrfs lets a folder's owner do these. A snapshot has the files that lie under
 * our mounts, and in a read-only subvolume no file can be held or handed back.
 * A new subvolume inherits no ACL, and one that is deleted by its number may
 * lie outside the view.
 */
static const uint32_t subvolume_requests[] = { BTRFS_IOC_SNAP_CREATE,
	BTRFS_IOC_SNAP_CREATE_V2, BTRFS_IOC_SUBVOL_SETFLAGS,
	BTRFS_IOC_SUBVOL_CREATE, BTRFS_IOC_SUBVOL_CREATE_V2,
	BTRFS_IOC_SNAP_DESTROY, BTRFS_IOC_SNAP_DESTROY_V2 };

/* A call by an ABI that is not in the filter kills the process. */
static const struct {
	uint32_t native, other;
} abis[] = { { SCMP_ARCH_X86_64, SCMP_ARCH_X86 },
	{ SCMP_ARCH_X86_64, SCMP_ARCH_X32 },
	{ SCMP_ARCH_AARCH64, SCMP_ARCH_ARM },
	{ SCMP_ARCH_PPC64, SCMP_ARCH_PPC },
	{ SCMP_ARCH_S390X, SCMP_ARCH_S390 } };

void
filter_add_abis(scmp_filter_ctx filter)
{
	for (size_t i = 0; i < COUNT(abis); i++)
		if (abis[i].native == seccomp_arch_native())
			filter_must(seccomp_arch_add(filter, abis[i].other));
}

static void
refuse_requests(scmp_filter_ctx filter, const uint32_t *requests, size_t count)
{
	for (size_t i = 0; i < count; i++)
		filter_call_if(filter, REFUSE, SCMP_SYS(ioctl), 1, UINT32_MAX,
		    requests[i]);
}

/*
 * Only Unix, IP and netlink sockets are allowed. Some other families, such as
 * AF_VSOCK, lead out of a network namespace.
 */
static void
limit_sockets(scmp_filter_ctx filter)
{
	const uint32_t unsupported = SCMP_ACT_ERRNO(EAFNOSUPPORT);

	for (unsigned family = AF_INET + 1; family < AF_NETLINK; family++)
		if (family != AF_INET6)
			filter_must(seccomp_rule_add(filter, unsupported,
			    SCMP_SYS(socket), 1, SCMP_A0(SCMP_CMP_EQ, family)));
	filter_must(seccomp_rule_add(filter, unsupported, SCMP_SYS(socket), 1,
	    SCMP_A0(SCMP_CMP_GT, AF_NETLINK)));
}

/* A profiler may watch the session's processes, if the host lets it. */
static void
limit_profiling(scmp_filter_ctx filter)
{
	filter_call_if(filter, REFUSE, SCMP_SYS(perf_event_open), 1, UINT32_MAX,
	    UINT32_MAX);
	filter_call_if(filter, REFUSE, SCMP_SYS(perf_event_open), 4,
	    PERF_FLAG_PID_CGROUP, PERF_FLAG_PID_CGROUP);
}

static void
forbid_nesting(scmp_filter_ctx filter)
{
	const unsigned clone_flags =
	    seccomp_arch_native() == SCMP_ARCH_S390X ? 1 : 0;

	filter_calls(filter, REFUSE, mounting, COUNT(mounting));
	filter_call_if(
	    filter, REFUSE, SCMP_SYS(unshare), 0, CLONE_NEWUSER, CLONE_NEWUSER);
	filter_call_if(filter, REFUSE, SCMP_SYS(clone), clone_flags,
	    CLONE_NEWUSER, CLONE_NEWUSER);
}

/*
 * The view does not map root's ids, so the kernel would answer a try at them
 * with EINVAL. Programs expect EPERM.
 */
static void
refuse_root(scmp_filter_ctx filter)
{
	static const struct {
		int number;
		unsigned ids;
	} calls[] = { { SCMP_SYS(setuid), 1 }, { SCMP_SYS(setgid), 1 },
		{ SCMP_SYS(setreuid), 2 }, { SCMP_SYS(setregid), 2 },
		{ SCMP_SYS(setresuid), 3 }, { SCMP_SYS(setresgid), 3 } };

	for (size_t i = 0; i < COUNT(calls); i++)
		for (unsigned id = 0; id < calls[i].ids; id++)
			filter_call_if(
			    filter, REFUSE, calls[i].number, id, UINT32_MAX, 0);
}

void
filter_kernel(bool nesting)
{
	scmp_filter_ctx filter = filter_new(SCMP_ACT_ALLOW);

	filter_must(seccomp_attr_set(
	    filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
	filter_add_abis(filter);
	filter_calls(filter, REFUSE, refused, COUNT(refused));
	filter_calls(filter, SCMP_ACT_ERRNO(ENOSYS), absent, COUNT(absent));
	refuse_requests(filter, terminal_requests, COUNT(terminal_requests));
	refuse_requests(filter, subvolume_requests, COUNT(subvolume_requests));
	limit_sockets(filter);
	limit_profiling(filter);
	if (!nesting)
		forbid_nesting(filter);
	if (!nesting && getuid() != 0 && getgid() != 0)
		refuse_root(filter);
	filter_must(seccomp_load(filter));
	seccomp_release(filter);
}
