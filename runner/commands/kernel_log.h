/* What the kernel refused your sessions, where its log is readable. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/*
 * Adds entries like those of base/log.h, oldest first, that no earlier call
 * gave. False if there is no log that you may read.
 */
bool kernel_log_read(json_t *entries);
