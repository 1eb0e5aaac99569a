/*
 * Prints what the kernel answers to calls that a session must not make, with
 * arguments that do nothing if they get through. Built by seccomp.bats.
 */
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <errno.h>
#include <linux/btrfs.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#ifdef I386
#include <asm/unistd_32.h>
#elif defined(X32)
#define __X32_SYSCALL_BIT 0x40000000
#include <asm/unistd_x32.h>
#else
#include <asm/unistd.h>
#endif

#include <unistd.h>

/* The kernel looks at the lower half only. */
#define UPPER_HALF (~0UL ^ 0xffffffffUL)

static const struct {
	const char *name;
	long number;
	unsigned long first, second;
} calls[] = {
	{ "TIOCSTI", __NR_ioctl, -1UL, TIOCSTI },
	{ "TIOCSTI-wide", __NR_ioctl, -1UL, TIOCSTI | UPPER_HALF },
	{ "TIOCLINUX", __NR_ioctl, -1UL, TIOCLINUX },
	{ "TIOCSETD", __NR_ioctl, -1UL, TIOCSETD },
	{ "snapshot", __NR_ioctl, -1UL, BTRFS_IOC_SNAP_CREATE_V2 },
	{ "keyctl", __NR_keyctl, -1UL, 0 },
	{ "add_key", __NR_add_key, 0, 0 },
	{ "request_key", __NR_request_key, 0, 0 },
	{ "bpf", __NR_bpf, -1UL, 0 },
	{ "setns", __NR_setns, -1UL, 0 },
	{ "userfaultfd", __NR_userfaultfd, -1UL, 0 },
	{ "perf-everyone", __NR_perf_event_open, 0, -1UL },
	{ "mount", __NR_mount, 0, 0 },
	{ "umount2", __NR_umount2, 0, 0 },
	{ "unshare-user", __NR_unshare, CLONE_NEWUSER | 1, 0 },
	{ "clone-user", __NR_clone, CLONE_NEWUSER | CLONE_FS, 0 },
	{ "clone3", __NR_clone3, 0, 0 },
	{ "io_uring", __NR_io_uring_setup, 0, 0 },
	{ "open_tree", __NR_open_tree, -1UL, 0 },
	{ "vsock", __NR_socket, AF_VSOCK, -1UL },
	{ "vsock-wide", __NR_socket, AF_VSOCK | UPPER_HALF, -1UL },
	{ "appletalk", __NR_socket, AF_APPLETALK, -1UL },
	{ "open-inet", __NR_socket, AF_INET, -1UL },
	{ "open-ioctl", __NR_ioctl, -1UL, TIOCGWINSZ },
	{ "open-unshare", __NR_unshare, 1, 0 },
	{ "open-perf", __NR_perf_event_open, 0, 0 },
};

static int
error_of(long number, unsigned long first, unsigned long second)
{
#ifdef I386
	__asm__ volatile("int $0x80"
			 : "+a"(number)
			 : "b"(first), "c"(second), "d"(0), "S"(0), "D"(0)
			 : "memory", "r8", "r9", "r10", "r11");
	return -(int)number;
#else
	return syscall(number, first, second, 0L, 0L, 0L) == -1 ? errno : 0;
#endif
}

int
main(void)
{
	for (size_t i = 0; i < sizeof(calls) / sizeof(calls[0]); i++)
		printf("%s %s\n", calls[i].name,
		    strerrorname_np(error_of(
			calls[i].number, calls[i].first, calls[i].second)));
	return 0;
}
