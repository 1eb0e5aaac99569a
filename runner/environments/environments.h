/* What the rest of the runner knows of named environments. */
#pragma once

#include "runner/plan.h"

/* Where a view on an image has our helpers, and what they need to run. */
#define HOST "/.host"
#define HOST_LOADER HOST "/ld.so"
#define HOST_LIBRARIES HOST "/lib"
#define HOST_HELPERS HOST "/libexec"
#define HOST_COMMAND(name)                                       \
	WORDS((HOST_LOADER), "--library-path", (HOST_LIBRARIES), \
	    (HOST_HELPERS "/" name))

/* In place of plan_toolchains(): takes hold of the image, and of its PATH. */
void plan_image(struct plan *);
/* Last: fills what the other steps have left free with the image. */
void plan_image_view(struct plan *);
