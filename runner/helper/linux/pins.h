/* The mounts that protect single paths in a view: see channel/pin.h. */
#pragma once

#include "runner/helper/sandbox.h"

struct pins {
	struct sandbox *sandbox;
	const struct message *message;
	size_t first;	    /* the word with which they start */
	const char *staged; /* where a MSG_MOUNT's folder is for now, or NULL */
};

/* These die if they fail. */

/* In as_owner(). `host' is from enter_host(), or -1 if there is no stand-in. */
void pins_place(const struct pins *, int host);
/* Afterwards, in the parent. */
void pins_note(const struct pins *);
