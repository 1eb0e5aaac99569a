/* What the proxy refused this session: logged at once, and listed at exit. */
#pragma once

#include "channel/message.h"

/* Takes a MSG_REFUSED, which is not trusted. Each host counts once. */
void refusal_note(const struct message *, const char *project);
void refusals_list(void);
