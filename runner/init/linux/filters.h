/* The seccomp filters of a session. They die if they cannot be loaded. */
#pragma once

#include <seccomp.h>
#include <stdbool.h>

/*
 * Gives the descriptor on which chmod and utimes calls arrive: see calls.h. It
 * is -1 if they cannot be relayed, which check_chmod_relay() reports.
 */
int filter_ownership(void);

/* Closes the ways out. `nesting' leaves what bubblewrap needs. */
void filter_kernel(bool nesting);

/* The rules that are added after this bind every ABI that a session may use. */
void filter_add_abis(scmp_filter_ctx);
