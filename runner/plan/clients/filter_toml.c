/* The settings of cargo and uv. */
#include <string.h>

#include "runner/plan/clients/filter.h"

#define DEPTH_MAX 8

static char *take_value(struct filter *, const char **, const char *, int);

/* Moves past blanks, commas and comments. False at the end of the text. */
static bool
skip(const char **at)
{
	while (*(*at += strspn(*at, " \t\r\n,")) == '#')
		*at += strcspn(*at, "\n");
	return **at != '\0';
}

static char *
take_until(const char **at, const char *stops)
{
	char *text = xstrndup(*at, strcspn(*at, stops));

	*at += strlen(text);
	return text;
}

static char *
take_string(const char **at)
{
	const char quote = **at;
	const size_t width = strspn(*at, quote == '"' ? "\"" : "'") < 3 ? 1 : 3;
	const char *open = *at, *end = open + width;

	while (*end != '\0' && strncmp(end, open, width) != 0)
		end += quote == '"' && *end == '\\' && end[1] != '\0' ? 2 : 1;
	*at = *end != '\0' ? end + width : end;
	return xstrndup(open + width, (size_t)(end - open) - width);
}

/* Each of these returns what is to be copied, or NULL. */
static char *
take_pair(
    struct filter *filter, const char **at, const char *section, int depth)
{
	AUTO_FREE char *key = take_until(at, "=\n");
	AUTO_FREE char *name = setting_name(section, key);

	if (**at != '=')
		return NULL;
	*at += 1 + strspn(*at + 1, " \t");

	AUTO_FREE char *value = take_value(filter, at, name, depth);

	return value != NULL ? format("%s = %s", trim(key), value) : NULL;
}

static char *
take_group(struct filter *filter, const char **at, const char *name, int depth)
{
	const char open = *(*at)++, close = open == '[' ? ']' : '}';
	AUTO_STRINGS struct strings items = { 0 };

	while (skip(at) && **at != close) {
		const char *before = *at;
		char *item = open == '[' ? take_value(filter, at, name, depth)
					 : take_pair(filter, at, name, depth);

		if (item != NULL)
			strings_take(&items, item);
		*at += *at == before;
	}
	*at += **at == close;

	AUTO_FREE char *text = strings_join(&items, ", ");

	return items.count > 0 ? format("%c%s%c", open, text, close) : NULL;
}

static char *
take_value(struct filter *filter, const char **at, const char *name, int depth)
{
	if ((**at == '[' || **at == '{') && depth < DEPTH_MAX)
		return take_group(filter, at, name, depth + 1);

	const bool quoted = **at == '"' || **at == '\'';
	AUTO_FREE char *given =
	    quoted ? take_string(at) : take_until(at, " \t\r\n,]}#");
	AUTO_FREE char *value = filter_value(filter, name, given);

	if (value == NULL)
		return NULL;
	return quoted ? format("\"%s\"", value) : xstrdup(value);
}

void
filter_toml(struct filter *filter, const char *text)
{
	AUTO_FREE char *section = xstrdup("");
	int brackets = 0; /* of a heading that is still to be written */

	while (skip(&text)) {
		if (*text == '[') {
			brackets = (int)strspn(text, "[");
			text += brackets;
			free_pointer(&section);
			section = take_until(&text, "]\n");
			text += strcspn(text, "\n");
			continue;
		}

		AUTO_FREE char *pair = take_pair(filter, &text, section, 0);

		if (pair == NULL)
			continue;
		if (brackets > 0)
			strings_addf(&filter->copy, "%.*s%s%.*s\n", brackets,
			    "[[", section, brackets, "]]");
		brackets = 0;
		strings_addf(&filter->copy, "%s\n", pair);
	}
}
