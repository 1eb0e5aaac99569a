/* What an errand may be asked. All of this reads text from a hostile session.
 */
#pragma once

#include "base/text.h"
#include "policy/errands.h"

struct errand_request {
	enum errand errand;
	bool only_asks; /* whether it would work */
	char *const *arguments;
};

/* False unless the words are one of the requests in channel/errand.h. */
bool request_parse(const struct strings *words, struct errand_request *);

/* These return NULL, or why not. */

/* Whether the text is an unsigned commit of this "NAME <ADDRESS>". */
const char *commit_fault(const char *text, const char *committer);

struct update {
	const char *old, *new, *ref;
};

/*
 * Cuts up a line of a pre-receive hook's input, and judges it. `guarded' has
 * the refs that no session may move.
 */
const char *update_fault(
    char *line, const struct strings *guarded, struct update *);

/* Whether it is the id of zeros, which git gives for a ref that is absent. */
bool is_no_commit(const char *id);
