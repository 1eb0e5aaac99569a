/*
 * A Containerfile as a script for the root shell, so that a build has the same
 * walls. There is no build context.
 */
#pragma once

#include "base/text.h"

struct recipe {
	char *from;
	struct strings script; /* its lines */
};

/* Dies, naming the line, on what it cannot do. */
void recipe_read(struct recipe *, const char *path);
