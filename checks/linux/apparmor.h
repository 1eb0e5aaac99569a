/* Our AppArmor profile, and what the host does with it. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

#define APPARMOR_NAME "claude-safe"
#define APPARMOR_FILE "/etc/apparmor.d/claude-safe"

/* The kernel has it on, and there is a parser to load a profile with. */
bool apparmor_available(void);
bool apparmor_loaded(void);
/* Loaded and enforcing, and its file is the one for this installation. */
bool apparmor_current(void);
NEVER_NULL char *apparmor_profile(void);
