/*
 * The options that you keep for one project: an options file in your own
 * configuration, named after the project's path. Any failure is fatal.
 */
#pragma once

#include "base/text.h"

NEVER_NULL char *project_options_folder(void);
NEVER_NULL char *project_options_path(const char *project);

/* Adds pairs: a name, and its value or "". */
void project_options_list(const char *project, struct strings *pairs);
/* The same as a command line, or "". No mistake in the file is fatal here. */
NEVER_NULL char *project_options_shown(const char *project);
/*
 * Removes them, and returns them in the same form. Undo's limits stay, since
 * lower ones would delete saves. A failure is only reported.
 */
NEVER_NULL char *project_options_forget(const char *project, bool dry);
/* These leave your other lines as they are. A flag's value is "". */
void project_options_add(
    const char *project, const char *name, const char *value);
/* With "" it removes the option whatever its value. False if it was not kept.
 */
bool project_options_remove(
    const char *project, const char *name, const char *value);
