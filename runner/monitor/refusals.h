/* What the proxy refused this session: logged at once, and listed at exit. */
#pragma once

#include "channel/message.h"

/* Starts as { 0 }. */
struct refusals {
	struct strings subjects;
	struct strings rules; /* that would allow each; "" once one does */
	bool overflowed;
};

/* Takes a MSG_REFUSED, which is not trusted. Each host counts once. */
void refusal_note(
    struct refusals *, const struct message *, const char *project);
/* Notes which refusals these rules have made a thing of the past. */
void refusals_lift(struct refusals *, const struct strings *rules);
/* Adds pairs: a subject that is still refused, and its rule. */
void refusals_standing(const struct refusals *, struct strings *pairs);
void refusals_list(const struct refusals *);
