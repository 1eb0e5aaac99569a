#pragma once

#include "runner/errand/rules.h"

int errand_sign(const struct errand_request *);
