/* The runner's own files: a home for each project, and the login. */
#pragma once

#include "channel/request.h"

/* Carries out the request's store steps. Sessions write there, so no link is
 * followed. */
void store_prepare(const struct request *);
