#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <unistd.h>

#include "base/linux/filter.h"
#include "base/memory.h"
#include "base/say.h"
#include "runner/init/linux/filters.h"
#include "runner/sandbox/linux/owned_calls.h"

/* Your uid is not mapped in the view, so copying an ACL that names it fails. */
static const int attribute_calls[] = { SCMP_SYS(getxattr), SCMP_SYS(lgetxattr),
	SCMP_SYS(fgetxattr), SCMP_SYS(setxattr), SCMP_SYS(lsetxattr),
	SCMP_SYS(fsetxattr), SCMP_SYS(removexattr), SCMP_SYS(lremovexattr),
	SCMP_SYS(fremovexattr) };
/*
 * These give an empty list, as on a filesystem without attributes. The cp and
 * mv of uutils give up at any error.
 */
static const int listing_calls[] = { SCMP_SYS(listxattr), SCMP_SYS(llistxattr),
	SCMP_SYS(flistxattr) };

/* Linux 6.6 has these, to switch straight between caller and helper. */
#define NOTIF_SET_FLAGS _IOW('!', 4, uint64_t)
#define SYNC_WAKE_UP 1UL
/*
 * With this flag of Linux 5.19, a signal cannot interrupt a call that the
 * helper has received.
 */
#define WAIT_KILLABLE (1UL << 5)

/*
 * Returns -1 if an ancestor has a listener already. seccomp_load(3) cannot pass
 * WAIT_KILLABLE before libseccomp 2.6.
 */
static int
load_listening(scmp_filter_ctx filter)
{
	static struct sock_filter code[BPF_MAXINSNS];
	AUTO_CLOSE int fd = memfd_create("filter", MFD_CLOEXEC);

	filter_must(seccomp_export_bpf(filter, fd));

	const ssize_t size = pread(fd, code, sizeof(code), 0);
	const struct sock_fprog program = {
		(unsigned short)((size_t)size / sizeof(*code)), code
	};

	if (size <= 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == -1)
		die_errno("cannot load the seccomp filter");

	long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
	    SECCOMP_FILTER_FLAG_NEW_LISTENER | WAIT_KILLABLE, &program);

	if (listener == -1 && errno == EINVAL)
		listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
		    SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
	if (listener == -1 && errno != EBUSY)
		die_errno("cannot load the seccomp filter");
	return (int)listener;
}

/* These filters are a convenience and no wall, so other ABIs go without. */
static scmp_filter_ctx
without_attributes(void)
{
	scmp_filter_ctx filter = filter_new(SCMP_ACT_ALLOW);

	filter_must(
	    seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW));
	filter_calls(filter, SCMP_ACT_ERRNO(EOPNOTSUPP), attribute_calls,
	    COUNT(attribute_calls));
	filter_calls(
	    filter, SCMP_ACT_ERRNO(0), listing_calls, COUNT(listing_calls));
	return filter;
}

static int
relay_owned_calls(void)
{
	scmp_filter_ctx filter = without_attributes();

	for (size_t i = 0; i < owned_call_count; i++) {
		const struct owned_call *call = &owned_calls[i];
		/* Anyone who may write a file may set its times to now. */
		const struct scmp_arg_cmp has_times = { (unsigned)call->value,
			SCMP_CMP_NE, 0, 0 };

		filter_must(seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY,
		    call->number,
		    call->payload != A_MODE && call->payload != OWNERS,
		    &has_times));
	}

	const int listener = load_listening(filter);

	seccomp_release(filter);
	return listener;
}

/*
 * The relay only lets a session do more than the kernel would. Without it, a
 * chmod of a file of yours is refused.
 */
int
filter_ownership(void)
{
	const int listener = relay_owned_calls();

	if (listener != -1) {
		/* An older kernel refuses, and is only slower. */
		(void)ioctl(listener, NOTIF_SET_FLAGS, SYNC_WAKE_UP);
		return listener;
	}

	scmp_filter_ctx filter = without_attributes();

	filter_must(seccomp_load(filter));
	seccomp_release(filter);
	return -1;
}
