/* JSON files that both Claude and the launcher write to. */
#pragma once

#include <jansson.h>

#include "base/table.h"

#define AUTO_MEMBERS __attribute__((cleanup(members_free)))

/*
 * The text of `saved' with the members of `given' laid over it, and without
 * those that only `before', which may be NULL, had put there. NULL if `saved'
 * is not an object.
 */
char *overlay(const char *saved, const char *before, const char *given);

/* An object's members, found without parsing what may be megabytes. */
struct members {
	const char *text;
	struct table offsets;
};

/* What is not an object, or is NULL, has none. */
struct members members_of(const char *object);
/* A member's text, which runs on past its end. NULL if it is absent. */
const char *members_get(const struct members *, const char *key);
void members_free(struct members *);
/* All three, for one member. */
const char *member_text(const char *object, const char *key);
/* The value with which such a text begins, or NULL. */
json_t *member_value(const char *text);
