/* What every check of the runner starts from. */
#pragma once

#include <sys/types.h>

#include "checks/finding.h"

struct ids {
	uid_t uid;
	gid_t gid;
};

/* Looked up anew: runner() keeps those from before the installer moved it. */
struct ids runner_ids(void);
/* The failure for want of a runner. */
struct finding no_runner(void);
