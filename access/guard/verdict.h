/* Whether a guarded file is accepted or held. This looks at nothing itself. */
#pragma once

#include <stdbool.h>

struct evidence {
	bool clean_start; /* every earlier session here ended cleanly */
	bool alone;	  /* no session is running here */
	bool runners;	  /* the runner owns it */
	bool listed;	  /* this very file is on the list of held ones */
	bool untouchable; /* no session can have written it */
	bool known;   /* its content has been accepted, or can run nothing */
	bool fixed;   /* a session can replace it, but not change it */
	bool at_rest; /* nobody is still writing it */
};

enum judgement {
	JUDGED_ACCEPTED,
	JUDGED_TO_COPY, /* accepted, once a new file of yours has the content */
	JUDGED_TOO_SOON,
	JUDGED_HELD,
};

enum judgement judge_evidence(const struct evidence *);
