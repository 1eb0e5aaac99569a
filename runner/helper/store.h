/* The runner's own files: a home for each project, and the login. */
#pragma once

#include "channel/request.h"

/* Carries out the request's store steps, following no link. */
void store_prepare(const struct request *);
/*
 * Replaces one file while the session runs. A failure is ignored, since only
 * the session can have caused it, and only the session suffers.
 */
void store_put(const struct request *, const char *path, const char *text);
/*
 * Copies a transcript of yours, with its times. An earlier copy is replaced
 * only if no session has added to it.
 */
void store_copy(const struct request *, const char *path, int file);
/*
 * After the session, shares a new Console login or logout with other projects.
 */
void store_finish(const struct request *);
