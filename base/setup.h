/* What the installer's record says, for programs that only read it. */
#pragma once

#include <stdbool.h>

#include "base/user.h"

/*
 * Raise this when a release needs the installer to run again. The records of
 * 0.2.0 have no generation.
 */
#define SETUP_GENERATION 1

/* "install" or "uninstall" if one has begun and not ended, otherwise NULL. */
const char *setup_unfinished(void);
/* Whether you have a runner whose set-up is waiting for an upgrade. */
bool setup_outdated(void);
