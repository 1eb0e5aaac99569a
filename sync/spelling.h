/* A policy in the words of Claude's settings. */
#pragma once

#include "base/text.h"
#include "policy/deny.h"

/* Starts as { 0 }. */
struct spelling {
	struct strings deny;	   /* permissions.deny */
	struct strings deny_read;  /* sandbox.filesystem.denyRead */
	struct strings allow_read; /* and allowRead */
};

/*
 * If `project' is NULL, the rules are for every project, and leave out any
 * project's own list. `stand_ins' leaves out the rules for files in a project,
 * so that Claude can use their stand-ins.
 */
void spell_policy(struct spelling *, const struct policy *, const char *home,
    const char *project, bool stand_ins);
void spelling_free(struct spelling *);

/* Whether a rule may deny what an entry of `allow_read' would open. */
bool may_deny_name(const char *pattern, const char *name);
