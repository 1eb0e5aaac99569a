/* Checks of the runner's account. Without one, each of them fails. */
#pragma once

#include "checks/runner.h"

/* The account is there, and its set-up is neither half done nor out of date. */
struct finding check_setup(void);
struct finding check_runner_shell(void);
struct finding check_runner_groups(void);
struct finding check_runner_home(void);
