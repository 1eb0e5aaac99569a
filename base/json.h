/* JSON helpers, and the format of a state file. Any failure is fatal. */
#pragma once

#include <jansson.h>

#include "base/memory.h"

/* Reads an object and checks its "version". A missing file is an empty one. */
NEVER_NULL json_t *state_load_path(const char *path);
/* Instead of dying, this returns NULL and sets `*fault'. */
json_t *state_try_load(const char *path, char **fault);
/* Sets the "version", and returns the text for a state file. */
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
/*
 * From a string's opening quote, finds its closing one or where it breaks off.
 */
const char *json_closing_quote(const char *);
