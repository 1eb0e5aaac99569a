/* Each platform's calls for replacing a file that others may be using. */
#pragma once

#include <stdbool.h>

/* Whether a file of your own is known to be open for writing, by anyone. */
bool has_writer(int handle);
/* Swaps two names in one step. EINVAL if the filesystem cannot. */
int swap_names(int dir, const char *, const char *);
