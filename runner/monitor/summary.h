/* The few lines at the end of a session. */
#pragma once

#include "access/reconcile/pass.h"

struct summary {
	struct timespec since;
	const char *project;
	size_t changed;
	struct strings examples;
};

/* A pass's observer, with a summary as its context. */
void summary_observe(const struct result *, void *);
void summary_print(struct summary *);
/* Names what is held in these trees. On a terminal, one key reviews it. */
void summary_offer_review(const struct strings *trees);
