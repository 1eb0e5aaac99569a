/* Checks that depend on the kind of system. */
#pragma once

#include "checks/finding.h"

struct finding check_ptrace_scope(void);
struct finding check_user_namespaces(void);
struct finding check_landlock(void);
struct finding check_apparmor(void);
struct finding check_protected_links(void);
struct finding check_chmod_relay(void);
struct finding check_versions(void);
struct finding check_uidmap(void);
struct finding check_runner_ids(void);
struct finding check_runner_locked(void);
/* Whether services of the runner's can outlive its sessions. */
struct finding check_runner_linger(void);
/* check_runner_groups() without the name services, which are slow to load. */
struct finding check_local_groups(void);
/* Beyond its own, and any that the system counts every account into. */
bool runner_in_other_group(void);

struct finding check_sip(void);
struct finding check_seatbelt(void);
struct finding check_privacy_controls(void);
struct finding check_developer_tools(void);
