/* The audit's live test: a real session tries to reach each canary. */
#pragma once

#include <jansson.h>

#include "checks/finding.h"
#include "policy/options.h"

/* Adds a result for every probe, and leaves nothing planted. */
void prove(json_t *results, const struct walls *);
