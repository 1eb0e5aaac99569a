/* Live proof: canaries, tried from a session that starts as yours do. */
#pragma once

#include <jansson.h>

#include "checks/finding.h"
#include "policy/options.h"

/* Adds a result for every probe, and leaves nothing planted. */
void prove(json_t *results, const struct walls *);
