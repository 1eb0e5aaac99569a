/* Carrying a plan out. */
#pragma once

#include "runner/plan/plan.h"

/* Returns the program's exit status, when all is tidied up. */
int launch(struct plan *);
