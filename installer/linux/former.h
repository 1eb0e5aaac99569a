/*
 * The ids that the runner had before it was moved. An unplugged disk may still
 * name them, so a locked account keeps them from being given to anyone else.
 */
#pragma once

#include "checks/runner.h"

/* False if the runner has never been moved. */
bool former_ids(struct ids *);
/* Records the runner's present ids as the former ones. */
void former_record(void);

/* These add that locked account's group, and the account, unless they exist. */
bool former_add_group(const struct ids *);
bool former_add_account(const struct ids *);
bool former_account_exists(void);
