/* Your git settings, for errands. No git of ours runs in the project. */
#pragma once

#include "base/text.h"

/* Takes them from the monitor. From then on, git gets just these. */
struct strings settings_load(void);
/* Adds one for the gits that are started later. */
void settings_export(const char *key, const char *value);
