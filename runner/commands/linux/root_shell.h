/* A session as root in a draft of an image, with no project, home or login. */
#pragma once

#include "policy/options.h"
#include "runner/plan/image/linux/images.h"

/* Of the options, only the allowed hosts count. Gives the exit status. */
int root_shell(
    const struct image *, const struct options *, const char *const *command);
