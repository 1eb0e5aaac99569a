/*
 * State files: JSON objects with a "version", in ~/.local/state/claude-safe.
 * Read, change and save one under its lock. Any failure is fatal.
 */
#pragma once

#include <jansson.h>

#include "base/memory.h"

/* The state folder, made if it is missing. Do not close it. */
int state_folder(void);

/* Waits for the lock of this name. Closing the result releases it. */
int state_lock(const char *name);
/* A missing file gives an empty object. Loading creates nothing. */
NEVER_NULL json_t *state_load(const char *name);
NEVER_NULL json_t *state_load_path(const char *path);
void state_save(const char *name, json_t *);
/* The exception: -1 with errno. */
int state_try_save(const char *name, json_t *);
/* The text that state_save() writes. */
NEVER_NULL char *state_text(json_t *);

/* jansson calls that cannot fail. They take over the value's reference. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);
/* The member of this name, added empty if it is missing. */
NEVER_NULL json_t *json_object_at(json_t *object, const char *key);
NEVER_NULL json_t *json_array_at(json_t *object, const char *key);
/* A member that is a string; "" for any other. */
NEVER_NULL const char *json_text_at(const json_t *object, const char *key);
/* json_dumps(3). */
NEVER_NULL char *json_text(const json_t *, size_t flags);
/* For --json: indented, to stdout. */
void json_print(const json_t *);
