/* Giving the login to Claude, and to nothing else: see channel/login.h. */
#pragma once

#include <jansson.h>

#include "runner/plan/plan.h"

void plan_login(struct plan *);
/* Adds to Claude's settings what keeps Claude from giving the login away. */
void plan_login_settings(const struct plan *, json_t *settings);
/*
 * Lets your own --settings change the API address that those settings pin, and
 * dies if a file in a project names another. `given' is what --settings holds,
 * and `file' is its resolved path, or NULL.
 */
void plan_login_address(const struct plan *, json_t *settings,
    const json_t *given, const char *file);
