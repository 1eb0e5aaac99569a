/* What the proxy refused this session: logged at once, and listed at exit. */
#pragma once

#include "channel/message.h"

/* Starts as { 0 }. */
struct refusals {
	struct strings subjects, remedies;
	bool overflowed;
};

/* Takes a MSG_REFUSED, which is not trusted. Each host counts once. */
void refusal_note(
    struct refusals *, const struct message *, const char *project);
void refusals_list(const struct refusals *);
