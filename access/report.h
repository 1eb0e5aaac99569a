/* Telling the person what a sweep left undone. */
#pragma once

#include "access/sweep.h"

void report_skipped(const struct sweep *);
/* These also go into the log. */
void report_set_aside(const struct guards *, const char *project);
/* These two return false if there was anything to say. */
bool report_runners(const struct sweep *);
bool report_failures(const struct sweep *);
