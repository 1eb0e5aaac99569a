/* Checks that the programs we depend on are there. */
#pragma once

#include "checks/finding.h"

/* In SYSTEM_PATH. */
bool have_program(const char *name);
/* Your Claude Code, with links resolved but for a shim's; or NULL. */
char *find_claude(void);

struct finding check_bubblewrap(void);
struct finding check_sudo(void);
/* Those without which a session starts, but some of its work fails. */
struct finding check_programs(void);
struct finding check_claude(void);
/* Your PATH, less what a session could have written, such as a venv. */
NEVER_NULL char *trusted_path(void);
