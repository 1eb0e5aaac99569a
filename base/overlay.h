/* JSON files that both Claude and the launcher write to. */
#pragma once

#include <jansson.h>

#include "base/table.h"

#define AUTO_MEMBERS __attribute__((cleanup(members_free)))

/*
 * Returns `saved' with the members of `given' laid over it. `before' is what
 * was given the last time, or NULL; its members that are no longer given are
 * removed. Returns NULL if `saved' is not an object.
 */
char *overlay(const char *saved, const char *before, const char *given);

/* An object's members, found without parsing what may be megabytes. */
struct members {
	const char *text;
	struct table offsets;
};

/* NULL, or a text that is not an object, has no members. */
struct members members_of(const char *object);
/*
 * Where a member's value starts in the object's text, or NULL if it is absent.
 */
const char *members_get(const struct members *, const char *key);
void members_free(struct members *);
/* Finds a single member with the three functions above. */
const char *member_text(const char *object, const char *key);
/* Parses the value at the start of such a text, or returns NULL. */
json_t *member_value(const char *text);
