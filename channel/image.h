/* What both accounts have to know about the images of named environments. */
#pragma once

#include "base/text.h"

/* The image store: a folder in the runner's home that no view shows. */
#define IMAGES "environments"

#define NAME_LENGTH_MAX 64

/* Where a view on an image has our helpers, and what they need to run. */
#define HOST "/.host"
#define HOST_LOADER HOST "/ld.so"
#define HOST_LIBRARIES HOST "/lib"
#define HOST_HELPERS HOST "/libexec"
#define HOST_COMMAND(name)                                       \
	WORDS((HOST_LOADER), "--library-path", (HOST_LIBRARIES), \
	    (HOST_HELPERS "/" name))

bool is_image_name(const char *);
