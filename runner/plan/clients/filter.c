/* What the formats share, and those that have a setting on each line. */
#include <string.h>

#include "runner/plan/clients/address.h"
#include "runner/plan/clients/filter.h"

#define BLANKS " \t"
#define DEPTH_MAX 8

static const char *const authorities[] = { "cafile", "httpsCaFilePath",
	"caFilePath", "global.cert", "install.cert", "http.cainfo",
	"http.ssl[Cc][Aa][Ii]nfo", NULL };

char *
setting_name(const char *section, const char *key)
{
	char *name = format("%s%s%s", section, *section ? "." : "", key);
	char *to = name;

	for (const char *from = name; *from != '\0'; from++)
		if (strchr(BLANKS "\"'", *from) == NULL)
			*to++ = *from;
	*to = '\0';
	return name;
}

char *
filter_value(struct filter *filter, const char *setting, const char *value)
{
	if (words_match(authorities, setting))
		strings_add(&filter->authorities, value);
	if (words_have(WORDS("store-dir", "storeDir"), setting)) {
		free_pointer(&filter->store);
		filter->store = xstrdup(value);
	}
	/* A name can be an address too, with a login in it. */
	return words_match(filter->wanted, setting) &&
		!words_match(WORDS("*[!A-Za-z0-9@:._-]*"), setting)
	    ? without_tokens(value)
	    : NULL;
}

static char *
uncomment(char *line)
{
	for (char *c = line; *c != '\0'; c++)
		if (strchr("#;", *c) != NULL &&
		    (c == line || strchr(BLANKS, c[-1]) != NULL)) {
			*c = '\0';
			break;
		}
	return trim(line);
}

/* Cuts the line after its key, and returns the value without quotes. */
static char *
split(char *line, const char *signs)
{
	char *end = line + strcspn(line, signs);
	char *value = end + strspn(end, signs);

	*end = '\0';
	if (*value != '"' && *value != '\'')
		return value;
	end = strchr(value + 1, *value);
	if (end != NULL)
		*end = '\0';
	return value + 1;
}

static void
filter_lines(struct filter *filter, struct strings *lines, const char *signs)
{
	const char *section = "", *written = section;

	for (size_t i = 0; i < lines->count; i++) {
		char *line = uncomment(lines->items[i]);

		if (*line == '[') {
			line[strcspn(line, "]")] = '\0';
			section = line + 1;
			continue;
		}

		const bool has_sign = strchr(line, '=') != NULL;
		const char *given = split(line, signs);
		AUTO_FREE char *name = setting_name(section, line);
		AUTO_FREE char *value = filter_value(filter, name, given);

		if (value == NULL)
			continue;
		if (written != section)
			strings_addf(&filter->copy, "[%s]\n", section);
		written = section;
		if (has_sign || *section != '\0')
			strings_addf(&filter->copy, "%s=%s\n", line, value);
		else
			strings_addf(&filter->copy, "%s \"%s\"\n", line, value);
	}
}

void
filter_ini(struct filter *filter, const char *text)
{
	AUTO_STRINGS struct strings lines = { 0 };

	strings_split(&lines, text, "\r\n");
	filter_lines(filter, &lines, BLANKS "=");
}

void
filter_pip(struct filter *filter, const char *text)
{
	AUTO_STRINGS struct strings lines = { 0 }, joined = { 0 };
	size_t key_indent = SIZE_MAX;

	strings_split(&lines, text, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		const size_t indent = strspn(lines.items[i], BLANKS);
		const char *line = uncomment(lines.items[i]);
		const size_t last = joined.count - 1;

		if (*line == '\0')
			continue;
		if (indent > key_indent)
			strings_put(&joined, last,
			    format("%s %s", joined.items[last], line));
		else {
			strings_add(&joined, line);
			key_indent = *line == '[' ? SIZE_MAX : indent;
		}
	}
	filter_lines(filter, &joined, BLANKS "=:");
}

/* Copies a mapping, whose lines are those indented by `least' or more. */
static void
filter_mapping(struct filter *filter, char ***line, const char *section,
    size_t least, int depth, struct strings *copy)
{
	for (size_t indent;
	     **line != NULL && (indent = strspn(**line, BLANKS)) >= least;) {
		char *key = trim(*(*line)++);
		const char *given = split(key, BLANKS);
		AUTO_STRINGS struct strings inner = { 0 };

		if (!ends_with(key, ":"))
			continue;
		key[strlen(key) - 1] = '\0';

		AUTO_FREE char *name = setting_name(section, key);
		AUTO_FREE char *value =
		    *given != '\0' ? filter_value(filter, name, given) : NULL;

		if (*given == '\0' && depth < DEPTH_MAX)
			filter_mapping(
			    filter, line, name, indent + 1, depth + 1, &inner);
		/* What is indented below a value is more of that value. */
		while (**line != NULL && strspn(**line, BLANKS) > indent)
			++*line;
		if (value != NULL || inner.count > 0)
			strings_addf(copy, "%*s%s: %s\n", depth * 2, "", key,
			    value != NULL ? value : "");
		strings_add_all(copy, strings_words(&inner));
	}
}

void
filter_yaml(struct filter *filter, const char *text)
{
	AUTO_STRINGS struct strings lines = { 0 }, filled = { 0 };

	strings_split(&lines, text, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		const int indent = (int)strspn(lines.items[i], BLANKS);
		const char *line = uncomment(lines.items[i]);

		if (*line != '\0')
			strings_addf(&filled, "%*s%s", indent, "", line);
	}

	char **line = (char **)strings_words(&filled);

	filter_mapping(filter, &line, "", 0, 0, &filter->copy);
}
