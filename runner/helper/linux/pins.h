/* The mounts that protect single paths in a view: see channel/pin.h. */
#pragma once

#include "runner/helper/sandbox.h"

struct pins {
	struct sandbox *sandbox;
	int view; /* the sandbox's, or a copy with a new folder at OPENED */
	const struct message *message;
	size_t first; /* the word with which they start */
};

/* These die if they fail. */

/* In as_owner(). `host' is from enter_host(), or -1 if there is no stand-in. */
void pins_place(const struct pins *, int host);
/* Afterwards, in the parent. */
void pins_note(const struct pins *);
