/* Claude's last words name `claude --resume', which would find nothing. */
#pragma once

#include "runner/plan/plan.h"

/*
 * If Claude will give that hint, asks the helper to name the conversation at
 * the end. Returns the socket on which it will, or -1.
 */
int resume_hint_ask(const struct plan *, int channel);
/* Prints the command that works, if the helper has named one. */
void resume_hint_give(const struct plan *, int socket);
