/* The end of set-up, which needs no undo: it only runs claude-safe as you. */
#pragma once

#include <stdbool.h>

/* Offers to log in, unless there is a login or an API key already. */
void offer_login(bool unattended);
/* Dies if Claude does not start. */
void prove_session(void);
