/* Whether a guarded file is yours, or the session's doing. */
#pragma once

#include "access/guard.h"

enum trust {
	TRUST_NEVER = -1,
	TRUST_UNKNOWN,
	TRUST_GIVEN
};

/* The first is what has been remembered; the second judges the rest. */
enum trust trust_known(struct guards *, const struct suspect *);
bool is_trusted(struct guards *, const struct suspect *);

void trust_remember(struct guards *, const struct suspect *, enum trust);
/*
 * A file that has been trusted must stay read-only under any other name, or
 * the session could move it away, write it, and move it back.
 */
bool trust_followed(struct guards *, const struct suspect *);
/* Whether it lies at the top of the project, or in a dot folder there. */
bool is_projects_own(const struct suspect *);
/* Notes that the session cannot put another file in this one's place. */
void trust_place(struct guards *, const struct node *);
