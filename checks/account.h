/* Checks of the runner's account. Without one, each of them fails. */
#pragma once

#include "checks/checks.h"

/* The account is there, and no install or uninstall was left half done. */
struct finding check_setup(void);
struct finding check_runner_shell(void);
struct finding check_runner_groups(void);
struct finding check_runner_home(void);
