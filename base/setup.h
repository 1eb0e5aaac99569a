/* Where the installer records what it changed, for those who only look. */
#pragma once

#include <stdbool.h>

#include "base/user.h"

/*
 * This rises when a host needs the installer again. The records of 0.2.0 have
 * none.
 */
#define SETUP_GENERATION 1

/* "install" or "uninstall" if one has begun and not ended, otherwise NULL. */
const char *setup_unfinished(void);
/* Whether you have a runner whose set-up is waiting for an upgrade. */
bool setup_outdated(void);
