/* Paths that are guarded because a guarded file leads there. */
#pragma once

#include "base/table.h"
#include "base/text.h"

#define AUTO_LEADS __attribute__((cleanup(leads_free)))

enum lead {
	LEAD_NONE,
	LEAD_WAY,  /* a link here would change where it leads */
	LEAD_FILE, /* a command names it, which makes no folder guarded */
	LEAD_END,
};

/* Absolute paths, with their links not yet followed. Starts as { 0 }. */
struct leads {
	struct strings paths; /* for LEAD_END */
	struct strings files; /* for LEAD_FILE */
};

/*
 * Enters where each leads and the way there, as far as they are below `top'.
 * What is new is added to `fresh', if it has to be looked at.
 */
void leads_enter(struct table *, const struct leads *, const char *top,
    struct strings *fresh);
void leads_free(struct leads *);
