/* The seccomp filters of a session. They die if they cannot be loaded. */
#pragma once

/* Gives the descriptor on which chmod and utimes calls arrive: see calls.h. */
int filter_ownership(void);
