/* Where the installer records what it changed, for those who only look. */
#pragma once

#include "base/memory.h"

#define SETUP_FOLDER LOCALSTATEDIR "/lib/claude-safe"

/* Your record: a state file, which only root may be able to write. */
NEVER_NULL char *setup_record_path(void);

/* "install" or "uninstall" if one has begun and not ended, otherwise NULL. */
const char *setup_unfinished(void);
