/* Checks of what the runner can do outside a session. Most ask it, by sudo. */
#pragma once

#include "checks/finding.h"

/*
 * Runs a command as the runner, like capture(), and discards its stderr. Dies
 * if sudo refuses or wants a password.
 */
int ask_runner(const char *const *command, char **output);

struct finding check_runner_sudo(void);
struct finding check_runner_cron(void);
struct finding check_runner_processes(void);
/* Checks that the runner cannot write sudoers, our programs or our settings. */
struct finding check_runner_writes(void);
/* Starts the helper that makes a session's files yours. */
struct finding check_hand_back(void);
