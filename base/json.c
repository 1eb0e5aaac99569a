#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/say.h"
#include "base/text.h"

#define STATE_VERSION 1
#define STATE_MAX ((size_t)256 << 20)

json_t *
state_try_load(const char *path, char **fault)
{
	size_t length;
	AUTO_FREE char *text = read_file(path, STATE_MAX, &length);
	json_error_t error;

	if (text == NULL && errno != ENOENT) {
		*fault = format("%s: %s", path, strerror(errno));
		return NULL;
	}

	json_auto_t *state = text == NULL
	    ? json_pack_ex(&error, 0, "{si}", "version", STATE_VERSION)
	    : json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
	const json_int_t version =
	    json_integer_value(json_object_get(state, "version"));

	if (state == NULL)
		*fault =
		    format("%s:%d: damaged: %s", path, error.line, error.text);
	else if (version > STATE_VERSION)
		*fault = format(
		    "%s was written by a newer claude-safe; upgrade", path);
	else if (version < 1)
		*fault = format("%s: damaged: it has no version", path);
	else
		return json_incref(state);
	return NULL;
}

json_t *
state_load_path(const char *path)
{
	char *fault = NULL;
	json_t *state = state_try_load(path, &fault);

	if (state == NULL)
		die("%s", fault);
	return state;
}

char *
state_text(json_t *state)
{
	json_put(state, "version", json_integer(STATE_VERSION));

	AUTO_FREE char *text = json_text(state, JSON_INDENT(1));

	return format("%s\n", text);
}

void
json_put(json_t *object, const char *key, json_t *value)
{
	if (json_object_set_new(object, key, value) == -1)
		die("cannot store \"%s\" as JSON", key);
}

void
json_push(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value) == -1)
		die("cannot add to a JSON list");
}

static json_t *
member(json_t *object, const char *key, json_t *empty)
{
	json_t *value = json_object_get(object, key);

	if (empty == NULL)
		die_of_memory();
	if (value == NULL) {
		json_put(object, key, empty);
		return empty;
	}
	if (json_typeof(value) != json_typeof(empty))
		die("damaged state: \"%s\" has the wrong type", key);
	json_decref(empty);
	return value;
}

json_t *
json_object_at(json_t *object, const char *key)
{
	return member(object, key, json_object());
}

json_t *
json_array_at(json_t *object, const char *key)
{
	return member(object, key, json_array());
}

const char *
json_text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text != NULL ? text : "";
}

char *
json_text(const json_t *value, size_t flags)
{
	char *text = json_dumps(value, flags);

	if (text == NULL)
		die_of_memory();
	return text;
}

void
json_print(const json_t *value)
{
	if (json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII) ==
		-1 ||
	    putchar('\n') == EOF)
		die_errno("cannot write the output");
}

const char *
json_closing_quote(const char *at)
{
	at += 1 + strcspn(at + 1, "\"\\");
	while (*at == '\\' && at[1] != '\0')
		at += 2 + strcspn(at + 2, "\"\\");
	return at;
}
