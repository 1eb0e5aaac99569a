/* What an image says about itself. */
#pragma once

#include "channel/request.h"
#include "runner/plan/image/linux/images.h"

NEVER_NULL const char *image_shell(const struct image *);
/* Sets PATH, SHELL and the locale; its other variables only if unset. */
void image_variables(const struct image *, struct request *);
/* Adds the hosts from which its package manager fetches. */
void image_sources(const struct image *, struct strings *hosts);
