/* Checks that depend on the kind of system. */
#pragma once

#include "checks/checks.h"

struct finding check_ptrace_scope(void);
struct finding check_user_namespaces(void);
/* check_runner_groups() without the name services, which are slow to load. */
struct finding check_local_groups(void);
/* Beyond its own, and any that the system counts every account into. */
bool runner_in_other_group(void);

struct finding check_sip(void);
struct finding check_seatbelt(void);
struct finding check_privacy_controls(void);
struct finding check_developer_tools(void);
struct finding check_runner_locked(void);
