/* Paths that are guarded because a guarded file leads there. */
#pragma once

#include "base/table.h"
#include "base/text.h"

enum lead {
	LEAD_NONE,
	LEAD_WAY, /* a link here would change where it leads */
	LEAD_END,
};

/*
 * Enters where an absolute path leads and the way there, as far as they are
 * below `top'. What is new is added to `fresh', if it has to be looked at.
 */
void leads_add(
    struct table *, const char *path, const char *top, struct strings *fresh);
