#include <errno.h>
#include <seccomp.h>

#include "base/say.h"
#include "runner/linux/filters.h"
#include "runner/linux/owned_calls.h"

/* Your uid is not mapped in the view, so copying an ACL that names it fails. */
static const int attribute_calls[] = { SCMP_SYS(getxattr), SCMP_SYS(lgetxattr),
	SCMP_SYS(fgetxattr), SCMP_SYS(setxattr), SCMP_SYS(lsetxattr),
	SCMP_SYS(fsetxattr), SCMP_SYS(listxattr), SCMP_SYS(llistxattr),
	SCMP_SYS(flistxattr), SCMP_SYS(removexattr), SCMP_SYS(lremovexattr),
	SCMP_SYS(fremovexattr) };

/* This filter is a service, not a wall: other ABIs simply go without. */
int
filter_ownership(void)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

	if (filter == NULL)
		die_of_memory();
	filter_must(
	    seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW));
	for (size_t i = 0; i < COUNT(attribute_calls); i++)
		filter_must(seccomp_rule_add(
		    filter, SCMP_ACT_ERRNO(EOPNOTSUPP), attribute_calls[i], 0));
	for (size_t i = 0; i < owned_call_count; i++) {
		const struct owned_call *call = &owned_calls[i];
		/* Anyone who may write a file may set its times to now. */
		const struct scmp_arg_cmp has_times = { (unsigned)call->value,
			SCMP_CMP_NE, 0, 0 };

		filter_must(seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY,
		    call->number, call->payload != A_MODE, &has_times));
	}
	filter_must(seccomp_load(filter));

	const int listener = filter_must(seccomp_notify_fd(filter));

	seccomp_release(filter);
	return listener;
}
