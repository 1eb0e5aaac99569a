/* Checks of the kernel's settings. */
#pragma once

#include "checks/checks.h"

struct finding check_ptrace_scope(void);
struct finding check_user_namespaces(void);
