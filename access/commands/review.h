/* One held thing: what it would change, and accepting or rejecting that. */
#pragma once

#include "policy/accepted.h"
#include "policy/held.h"

#define AUTO_PROPOSAL __attribute__((cleanup(proposal_free)))

struct proposal {
	const struct held *held;
	struct content before, after;
	const char *obstacle; /* why it cannot be shown, or NULL */
};

struct proposal proposal_read(const struct held *);
void proposal_free(struct proposal *);

/*
 * Both give NULL, or why they could not. Accepting writes what was read, and
 * refuses if the file has changed since. Rejecting saves what it takes away.
 */
const char *proposal_accept(const struct proposal *);
const char *proposal_reject(const struct proposal *, char **saved_as);
