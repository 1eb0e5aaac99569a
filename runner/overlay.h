/* JSON files that both Claude and the launcher write to. */
#pragma once

#include <jansson.h>

/*
 * The text of `saved' with the members of `given' laid over it, and without
 * those that only `before', which may be NULL, had put there. NULL if `saved'
 * is not an object.
 */
char *overlay(const char *saved, const char *before, const char *given);

/*
 * The text of one member of an object, found without parsing the others, which
 * may be megabytes. It runs on past the member's end. NULL gives NULL.
 */
const char *member_text(const char *object, const char *key);
/* The value with which such a text begins, or NULL. */
json_t *member_value(const char *text);
