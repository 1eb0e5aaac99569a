/*
 * State files: JSON objects with a "version", in ~/.local/state/claude-safe.
 * Read, change and save one under its lock. Any failure is fatal.
 */
#pragma once

#include "base/json.h"

/* The state folder, made if it is missing. Do not close it. */
int state_folder(void);

/* Waits for the lock of this name. Closing the result releases it. */
int state_lock(const char *name);
/* A missing file gives an empty object. Loading creates nothing. */
NEVER_NULL json_t *state_load(const char *name);
void state_save(const char *name, json_t *);
/* Unlike the rest, this returns -1 with errno on failure. */
int state_try_save(const char *name, json_t *);
