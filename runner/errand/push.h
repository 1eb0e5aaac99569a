#pragma once

#include "runner/errand/rules.h"

int errand_push(const struct errand_request *);
/* The mirror's pre-receive hook, which git starts during that. */
int push_hook(void);
