/* Checks that the programs we depend on are there. */
#pragma once

#include "checks/finding.h"

/* Whether SYSTEM_PATH has this program. */
bool have_program(const char *name);
/*
 * The path of your Claude Code, or NULL. Links are resolved, except a shim's.
 */
char *find_claude(void);

struct finding check_bubblewrap(void);
struct finding check_sudo(void);
/*
 * Checks the programs that a session can start without, but needs for its work.
 */
struct finding check_programs(void);
struct finding check_claude(void);
/* Your PATH, less what a session could have written, such as a venv. */
NEVER_NULL char *trusted_path(void);
