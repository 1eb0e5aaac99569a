/* Checks of what the runner can do outside a session. Most ask it, by sudo. */
#pragma once

#include "checks/finding.h"

/* As capture(), without stderr or a password. Dies if sudo will not do it. */
int ask_runner(const char *const *command, char **output);

struct finding check_runner_sudo(void);
struct finding check_runner_cron(void);
struct finding check_runner_processes(void);
/* sudoers, our programs and our configuration. */
struct finding check_runner_writes(void);
/* Starts the helper that makes a session's files yours. */
struct finding check_hand_back(void);
