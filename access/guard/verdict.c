#include "access/guard/verdict.h"

enum judgement
judge_evidence(const struct evidence *is)
{
	const bool yours = !is->runners && !is->listed;

	if (yours && (is->clean_start || is->untouchable))
		return JUDGED_ACCEPTED;
	if (!is->known)
		return JUDGED_HELD;
	if (is->fixed || (yours && is->alone))
		return JUDGED_ACCEPTED;
	/* A session could go on to change this file, but not a copy of it. */
	return is->alone || is->at_rest ? JUDGED_TO_COPY : JUDGED_TOO_SOON;
}
