/* What the launcher knows of named environments. */
#pragma once

#include "channel/image.h"
#include "runner/plan/plan.h"

/* In place of plan_toolchains(): takes hold of the image, and of its PATH. */
void plan_image(struct plan *);
/*
 * Call it last. It fills the paths that other steps have left free from the
 * image.
 */
void plan_image_view(struct plan *);
