/* The end of set-up, which needs no undo: both run claude-safe as you would. */
#pragma once

#include <stdbool.h>

/* Unless you have a login, or a key that stands for one. */
void offer_login(bool unattended);
/* Dies if Claude does not start. */
void prove_session(void);
