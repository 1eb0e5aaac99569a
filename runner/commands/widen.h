/* What claude-safe-allow does about one option. A flag's value is "". */
#pragma once

#include "base/text.h"

/*
 * Dies if a launch would refuse these pairs of a name and a value. Otherwise it
 * leaves each value as it is to be kept, with a path resolved.
 */
void widen_check(struct strings *pairs);
/* One such value, without the checks. */
NEVER_NULL char *widen_tidy(const char *name, const char *value);

/* These two return false, having said why, if they fail. */
bool widen(const char *project, const char *name, const char *value, bool save);
bool narrow(const char *project, const char *name, const char *value);

/* Adds pairs: what was refused in the project, and the rule that would lift it.
 */
void recall_refusals(const char *project, struct strings *pairs);
