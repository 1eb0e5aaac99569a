/* settings.json as text and as JSON. */
#pragma once

#include <jansson.h>

#include "base/memory.h"

#define SETTINGS_MAX ((size_t)16 << 20)

/*
 * White space is an empty object. NULL if Claude would not use the file, with
 * the name, the line or key and the cause in `*error', which the caller frees.
 */
json_t *settings_parse(
    const char *name, const char *text, size_t length, char **error);

/*
 * The same, but numbers keep their spelling. Only settings_text() can write the
 * result out again.
 */
json_t *settings_parse_exact(
    const char *name, const char *text, size_t length, char **error);
NEVER_NULL char *settings_text(const json_t *);

/* The value at the end of these keys, or NULL. */
json_t *settings_get(json_t *, const char *const *keys);
