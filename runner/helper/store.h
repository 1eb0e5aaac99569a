/* The runner's own files: a home for each project, and the login. */
#pragma once

#include "channel/request.h"

/* Carries out the request's store steps. Sessions write there, so no link is
 * followed. */
void store_prepare(const struct request *);
/* Replaces one file later on. If it cannot, the session has itself to blame. */
void store_put(const struct request *, const char *path, const char *text);
/* After the session. */
void store_finish(const struct request *);
