/* Giving the login to Claude, and to nothing else: see channel/login.h. */
#pragma once

#include "runner/plan/plan.h"
#include <jansson.h>

void plan_login(struct plan *);
/* Adds to Claude's settings what keeps Claude from giving the login away. */
void plan_login_settings(const struct plan *, json_t *settings);
