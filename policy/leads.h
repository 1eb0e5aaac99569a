/* Paths that are guarded because a guarded file leads there. */
#pragma once

#include "base/table.h"
#include "base/text.h"

#define AUTO_LEADS __attribute__((cleanup(leads_free)))

enum lead {
	LEAD_NONE,
	LEAD_WAY,  /* on the way to one, so a link here is guarded */
	LEAD_FILE, /* a file that a command names; never a folder */
	LEAD_END,
};

/* Absolute paths, with their links not yet followed. Starts as { 0 }. */
struct leads {
	struct strings paths; /* for LEAD_END */
	struct strings files; /* for LEAD_FILE */
};

/*
 * Enters in the table where each path leads, and each name on the way, as far
 * as they are below `top'. New paths that need a visit are added to `fresh'.
 */
void leads_enter(struct table *, const struct leads *, const char *top,
    struct strings *fresh);
void leads_free(struct leads *);
