/* Profiles: options files with names. Yours, the system's, then the shipped. */
#pragma once

#include "policy/options.h"

/* Reads each that the options name. Gives NULL, or a message to free. */
char *profiles_apply(struct options *);
/* Reads your options file, and then the profiles that it names. */
char *options_load(struct options *);
void profiles_print(void);

NEVER_NULL char *profiles_folder(void);
