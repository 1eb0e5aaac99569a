#include <string.h>

#include "base/json.h"
#include "base/overlay.h"
#include "base/text.h"

#define BLANKS " \t\r\n"

static void
take_back(json_t *saved, json_t *before, const json_t *given)
{
	const char *key;
	json_t *old;

	json_object_foreach(before, key, old) {
		json_t *member = json_object_get(saved, key);
		const json_t *now = json_object_get(given, key);

		take_back(member, old, now);
		if (now == NULL && json_object_size(member) == 0)
			json_object_del(saved, key);
	}
}

char *
overlay(const char *saved, const char *before, const char *given)
{
	json_error_t error;
	json_auto_t *object = json_loads(saved, JSON_ALLOW_NUL, &error);
	json_auto_t *old = json_loads(before != NULL ? before : "", 0, NULL);
	json_auto_t *new = json_loads(given, 0, NULL);

	/* JavaScript can write half a character, which jansson cannot read. */
	if (object == NULL && after(error.text, "invalid Unicode") != NULL)
		return xstrdup(saved);
	if (!json_is_object(object))
		return NULL;

	json_auto_t *result = json_deep_copy(object);

	take_back(result, old, new);
	if (json_object_update_recursive(result, new) == -1)
		return NULL;
	return json_equal(result, object) ? xstrdup(saved)
					  : json_text(result, JSON_INDENT(2));
}

/* Notes where the value begins, if this string is a member's name. */
static void
note_member(struct members *members, const char *string, const char *end)
{
	const char *colon = end + 1 + strspn(end + 1, BLANKS);

	if (*colon != ':')
		return;

	json_auto_t *name = member_value(string);

	if (name != NULL)
		table_set(&members->offsets, json_string_value(name),
		    colon + 1 - members->text);
}

struct members
members_of(const char *object)
{
	struct members members = { .text = object };
	size_t depth = 1;

	if (object == NULL || *(object += strspn(object, BLANKS)) != '{')
		return members;
	for (const char *at = object + 1; depth > 0; at++) {
		const char *start = at += strcspn(at, "\"{}");

		if (*at == '{' || *at == '}')
			depth = *at == '{' ? depth + 1 : depth - 1;
		else if (*at == '\0' || *(at = json_closing_quote(at)) != '"')
			break;
		else if (depth == 1)
			note_member(&members, start, at);
	}
	return members;
}

const char *
members_get(const struct members *members, const char *key)
{
	const int64_t offset = table_get(&members->offsets, key);

	return offset != 0 ? members->text + offset : NULL;
}

void
members_free(struct members *members)
{
	table_free(&members->offsets);
}

const char *
member_text(const char *object, const char *key)
{
	AUTO_MEMBERS struct members members = members_of(object);

	return members_get(&members, key);
}

json_t *
member_value(const char *text)
{
	return text == NULL
	    ? NULL
	    : json_loads(text, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
}
