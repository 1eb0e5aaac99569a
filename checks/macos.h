/* Reading what the tools of macOS print. Nothing here needs a Mac. */
#pragma once

#include "checks/finding.h"

/* From the output of csrutil status. Only "enabled." passes. */
struct finding sip_finding(const char *output);

/* From dscl -read: an attribute's values, joined by blanks. NULL if absent. */
char *dscl_value(const char *record, const char *attribute);
/* Whether that record has no way to log in. */
bool dscl_locked(const char *record);

/* Whether macOS counts every local account into this group. */
bool is_implicit_group(const char *name);
/* Whether the privacy controls guard this path. */
bool is_tcc_guarded(const char *path, const char *home);
