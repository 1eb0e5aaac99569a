/* Running the host's programs in an image that may have another libc. */
#pragma once

#include "runner/plan/image/linux/images.h"
#include "runner/plan/plan.h"

/* Shows init and the ssh connector, with the host's loader and libraries. */
void host_show_helpers(struct plan *);
/* Does nothing if the image has the loader that Claude asks for. */
void host_show_libc(struct plan *, const struct image *);
