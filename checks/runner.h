/* What every check of the runner starts from. */
#pragma once

#include <sys/types.h>

#include "checks/finding.h"

struct ids {
	uid_t uid;
	gid_t gid;
};

/*
 * Looks the ids up again, since runner() does not notice the installer's move.
 */
struct ids runner_ids(void);
/* The finding of a check that needs a runner, when there is none. */
struct finding no_runner(void);
