/* Checks that depend on the kind of system. */
#pragma once

#include "checks/checks.h"

struct finding check_ptrace_scope(void);
struct finding check_user_namespaces(void);
/* check_runner_groups() without the name services, which are slow to load. */
struct finding check_local_groups(void);
