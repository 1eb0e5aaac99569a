#include <ctype.h>
#include <string.h>

#include "base/json.h"
#include "base/program.h"
#include "base/text.h"
#include "sync/settings_text.h"

/*
 * jansson would round a number, so each is kept as a string that starts with a
 * NUL.
 */
#define NUMBER "\"\\u0000"

json_t *
settings_get(json_t *value, const char *const *keys)
{
	for (; *keys != NULL; keys++)
		value = json_object_get(value, *keys);
	return value;
}

static bool
has_type(const json_t *value, json_type type)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!json_is_string(json_array_get(value, i)))
			return false;
	return type == JSON_TRUE ? json_is_boolean(value)
				 : json_typeof(value) == type;
}

/* One wrong type makes Claude run without the whole file. */
static char *
check_types(const char *name, json_t *settings)
{
	static const struct {
		const char *keys[4];
		json_type type;
	} known[] = { { { "permissions" }, JSON_OBJECT },
		{ { "permissions", "allow" }, JSON_ARRAY },
		{ { "permissions", "ask" }, JSON_ARRAY },
		{ { "permissions", "deny" }, JSON_ARRAY },
		{ { "sandbox" }, JSON_OBJECT },
		{ { "sandbox", "enabled" }, JSON_TRUE },
		{ { "sandbox", "filesystem" }, JSON_OBJECT },
		{ { "sandbox", "filesystem", "allowRead" }, JSON_ARRAY },
		{ { "sandbox", "filesystem", "denyRead" }, JSON_ARRAY } };
	static const char *const wanted[] = { [JSON_OBJECT] = "an object",
		[JSON_ARRAY] = "a list of strings",
		[JSON_TRUE] = "true or false" };

	if (!json_is_object(settings))
		return format("%s: the settings must be an object", name);
	for (size_t i = 0; i < COUNT(known); i++) {
		const json_t *value = settings_get(settings, known[i].keys);
		AUTO_FREE char *key = words_join(known[i].keys, ".");

		if (value != NULL && !has_type(value, known[i].type))
			return format("%s: %s must be %s", name, key,
			    wanted[known[i].type]);
	}
	return NULL;
}

static const char *
content(const char *text)
{
	const char *rest = skip_bom(text);

	return rest[strspn(rest, " \t\r\n")] == '\0' ? "{}" : rest;
}

json_t *
settings_parse(const char *name, const char *text, size_t length, char **error)
{
	const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
	json_error_t failure;

	if (strlen(text) != length) {
		*error = format("%s: not UTF-8 text; save it as UTF-8", name);
		return NULL;
	}

	json_auto_t *settings = json_loads(content(text), flags, &failure);

	if (settings == NULL &&
	    json_error_code(&failure) == json_error_numeric_overflow)
		settings = json_loads(
		    content(text), flags | JSON_DECODE_INT_AS_REAL, &failure);
	if (settings == NULL)
		*error = format("%s:%d: %s%s", name, failure.line, failure.text,
		    ends_with(failure.text, "'/'") ? "; JSON has no comments"
						   : "");
	else
		*error = check_types(name, settings);
	return *error == NULL ? json_incref(settings) : NULL;
}

/* In valid JSON: a whole string, a whole number, or one byte. */
static size_t
token_length(const char *text)
{
	if (*text == '-' || isdigit((unsigned char)*text))
		return strspn(text, "0123456789+-.eE");
	return *text == '"' ? (size_t)(json_closing_quote(text) + 1 - text) : 1;
}

json_t *
settings_parse_exact(
    const char *name, const char *text, size_t length, char **error)
{
	json_auto_t *checked = settings_parse(name, text, length, error);

	if (checked == NULL)
		return NULL;
	text = content(text);

	AUTO_FREE char *marked = xcalloc(strlen(text) + 1, sizeof(NUMBER) + 1);

	for (char *out = marked; *text != '\0'; text += length) {
		const bool number =
		    *text == '-' || isdigit((unsigned char)*text);

		length = token_length(text);
		out = stpcpy(out, number ? NUMBER : "");
		out = stpcpy(stpncpy(out, text, length), number ? "\"" : "");
	}

	json_t *settings = json_loads(marked, JSON_ALLOW_NUL, NULL);

	if (settings == NULL)
		die_of_memory();
	return settings;
}

char *
settings_text(const json_t *settings)
{
	AUTO_FREE char *marked = json_text(settings, JSON_INDENT(2));
	char *const text = xcalloc(strlen(marked) + sizeof("\n"), 1);
	char *out = text;

	for (const char *p = marked; *p != '\0';) {
		const size_t length = token_length(p);

		if (after(p, NUMBER) != NULL)
			out = stpncpy(
			    out, p + strlen(NUMBER), length - sizeof(NUMBER));
		else
			out = stpncpy(out, p, length);
		p += length;
	}
	*out = '\n';
	return text;
}
