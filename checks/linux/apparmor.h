/* Our AppArmor profiles, and what the host does with them. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

#define APPARMOR_NAME "claude-safe"
#define APPARMOR_CHOWN "claude-safe-chown"
#define APPARMOR_FILE "/etc/apparmor.d/claude-safe"

/* Whether AppArmor is on, and there is a parser to load a profile with. */
bool apparmor_available(void);
bool apparmor_loaded(const char *name);
/* Whether both profiles are enforced, and their file is up to date. */
bool apparmor_current(void);
/* Returns the text that APPARMOR_FILE should have. */
NEVER_NULL char *apparmor_profiles(void);
