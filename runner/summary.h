/* The few lines at the end of a session. */
#pragma once

#include "access/sweep.h"

struct summary {
	struct timespec since;
	const char *project;
	size_t changed;
	struct strings examples;
};

/* A sweep's observer, with a summary as its context. */
void summary_observe(const struct sighting *, void *);
void summary_print(struct summary *);
/* Tells what has been set aside since the last call. */
void summary_set_aside(struct guards *, const char *project);
