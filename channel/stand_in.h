/*
 * A stand-in is the harmless file that a session sees where a denied one is.
 * It is kept in the runner's store, out of the view, under a hash of the path.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* The folder in the store. */
#define STAND_INS "stand-ins"
/* Beside a stand-in: the text that it started as, unless that was empty. */
#define STAND_IN_START "%s.start"
/* The most that we copy into one. */
#define STAND_IN_MAX ((size_t)64 << 20)

NEVER_NULL char *stand_in_name(const char *path);
/* Opens the stand-in of this name for writing, or makes it. -1 with errno. */
int stand_in_open(int folder, const char *name);
/*
 * Writes in place, since sessions may have it mounted, and forgets its start.
 */
int stand_in_write(
    int folder, const char *name, const char *data, size_t length);

/* Whether it is named like .env, .env.local or prod.env. */
bool is_env_file(const char *name);
/* The example beside a file, such as .env.example beside .env; or NULL. */
char *example_for(const char *path);
