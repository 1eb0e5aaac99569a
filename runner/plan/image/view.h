/* What the rest of the runner knows of named environments. */
#pragma once

#include "channel/image.h"
#include "runner/plan/plan.h"

/* In place of plan_toolchains(): takes hold of the image, and of its PATH. */
void plan_image(struct plan *);
/* Last: fills what the other steps have left free with the image. */
void plan_image_view(struct plan *);
