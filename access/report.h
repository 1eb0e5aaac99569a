/* Telling the person what a sweep left undone. */
#pragma once

#include "access/sweep.h"

void report_skipped(const struct sweep *);
void report_set_aside(const struct guards *);
/* These two return false if there was anything to say. */
bool report_runners(const struct sweep *);
bool report_failures(const struct sweep *);
