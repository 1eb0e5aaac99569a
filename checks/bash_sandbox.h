/* Claude's own Bash sandbox, which matters where our confinement is off. */
#pragma once

#include "checks/checks.h"

bool bash_sandbox_can_run(void);
struct finding check_bash_sandbox(void);
