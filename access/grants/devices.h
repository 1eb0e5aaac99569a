/* What a platform knows of its character devices. */
#pragma once

#include <sys/types.h>

/* What the device would give away, such as "a whole disk"; or NULL. */
const char *device_danger(dev_t);
