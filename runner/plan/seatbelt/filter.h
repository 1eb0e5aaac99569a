/* A path or a pattern as a Seatbelt filter. */
#pragma once

#include "base/memory.h"

/* Gives (KIND "VALUE"). Dies on a value that no profile can hold. */
NEVER_NULL char *seatbelt_filter(const char *kind, const char *value);
