/* The view once more, in Landlock, for whatever leads around the mounts. */
#pragma once

#include "base/linux/landlock.h"
#include "channel/request.h"

/* What it will refuse, on this kernel. */
struct ruleset second_view_rules(const struct request *);
void second_view_enforce(const struct request *);
