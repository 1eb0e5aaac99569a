/*
 * Landlock rules that repeat the view, in case a path leads around the mounts.
 */
#pragma once

#include "base/linux/landlock.h"
#include "channel/request.h"

/* What Landlock will refuse, on this kernel. */
struct ruleset view_landlock_rules(const struct request *);
/* `login' is a folder that no path of the view leads to, or -1. */
void view_landlock_enforce(const struct request *, int login);
