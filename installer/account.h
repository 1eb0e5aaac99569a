/* The runner's account, which need not exist yet. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* The name that your runner has, or is about to get. */
NEVER_NULL char *runner_name(void);
/* Where that account's home belongs. */
NEVER_NULL char *runner_home(void);

/* The rest is in each platform's account.c. */

/* Your runner's name, even if it is half made or half removed; or NULL. */
char *name_in_use(void);
/* Whether no account, group or home has this name. */
bool name_is_free(const char *name);
/*
 * Linux only: adds a locked account, in the group of its name. `options' are
 * for useradd(8).
 */
bool add_account(const char *name, const char *home, const char *comment,
    const char *const *options);
