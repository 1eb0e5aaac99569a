#include <sys/syscall.h>

#include "base/memory.h"
#include "runner/sandbox/linux/owned_calls.h"

/*
 * fchmodat2(2) of Linux 6.6 has this number everywhere. Older headers lack it.
 */
#define FCHMODAT2 452

const struct owned_call owned_calls[] = {
	{ SYS_fchmod, A_MODE, 0, -1, 1, -1 },
	{ SYS_fchmodat, A_MODE, 0, 1, 2, -1 },
	{ FCHMODAT2, A_MODE, 0, 1, 2, 3 },
	{ SYS_utimensat, TIMESPECS, 0, 1, 2, 3 },
	{ SYS_fchown, OWNERS, 0, -1, 1, -1 },
	{ SYS_fchownat, OWNERS, 0, 1, 2, 4 },
#ifdef SYS_chown
	{ SYS_chown, OWNERS, -1, 0, 1, -1 },
	{ SYS_lchown, OWNERS, -1, 0, 1, NEVER_FOLLOWS },
#endif
#ifdef SYS_chmod
	{ SYS_chmod, A_MODE, -1, 0, 1, -1 },
#endif
#ifdef SYS_utime
	{ SYS_utime, A_UTIMBUF, -1, 0, 1, -1 },
	{ SYS_utimes, TIMEVALS, -1, 0, 1, -1 },
	{ SYS_futimesat, TIMEVALS, 0, 1, 2, -1 },
#endif
};

const size_t owned_call_count = COUNT(owned_calls);
