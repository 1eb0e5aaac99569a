/* Maven's settings.xml, and Gradle's init scripts. */
#include <string.h>

#include "runner/plan/clients/address.h"
#include "runner/plan/clients/filter.h"

#define DEPTH_MAX 16

static const char *
past(const char *text, const char *mark)
{
	const char *found = strstr(text, mark);

	return found != NULL ? found + strlen(mark) : strchr(text, '\0');
}

/* Gathers the text up to the next tag. False if there is no tag left. */
static bool
next_tag(const char **at, struct strings *text)
{
	while (**at != '\0') {
		const char *start = *at, *data = after(start, "<![CDATA[");

		if (data != NULL) {
			*at = past(data, "]]>");
			strings_take(text, xstrndup(data, strcspn(data, "]")));
		} else if (after(start, "<!--") != NULL)
			*at = past(start, "-->");
		else if (after(start, "<?") != NULL ||
		    after(start, "<!") != NULL)
			*at = past(start, ">");
		else if (*start == '<')
			return true;
		else {
			*at += strcspn(start, "<");
			strings_take(
			    text, xstrndup(start, (size_t)(*at - start)));
		}
	}
	return false;
}

/* Reads to the end of an element, and adds what is wanted of its content. */
static void
take_content(struct filter *filter, const char **at, const char *path,
    int depth, struct strings *copy)
{
	AUTO_STRINGS struct strings text = { 0 };

	while (next_tag(at, &text)) {
		const char *tag = *at + 1;
		AUTO_FREE char *name = xstrndup(tag, strcspn(tag, " \t\r\n/>"));
		AUTO_FREE char *below = setting_name(path, name);
		AUTO_STRINGS struct strings inner = { 0 };

		*at = past(tag, ">");
		if (*tag == '/' || *tag == '\0')
			break;
		if ((*at)[-2] != '/' && depth < DEPTH_MAX)
			take_content(filter, at, below, depth + 1, &inner);

		AUTO_FREE char *content = strings_join(&inner, "");

		if (inner.count > 0)
			strings_addf(
			    copy, "<%s>%s</%s>\n", name, content, name);
	}

	AUTO_FREE char *given = strings_join(&text, "");
	char *value = filter_value(filter, path, trim(given));

	if (value != NULL)
		strings_take(copy, value);
}

void
filter_xml(struct filter *filter, const char *text)
{
	take_content(filter, &text, "", 0, &filter->copy);
}

/* The length of the comment, string, word or sign that starts the text. */
static size_t
token_length(const char *text)
{
	const char *end = text + 1;

	if (after(text, "//") != NULL)
		return strcspn(text, "\n");
	if (after(text, "/*") != NULL)
		return (size_t)(past(text + 2, "*/") - text);
	if (*text != '"' && *text != '\'')
		return strchr(NAME_LETTERS, *text) ? strspn(text, NAME_LETTERS)
						   : 1;
	while (*end != '\0' && *end != *text)
		end += *end == '\\' && end[1] != '\0' ? 2 : 1;
	return (size_t)(end - text) + (*end != '\0');
}

/* Moves past what follows a word: its arguments, and its block. */
static const char *
past_block(const char *text)
{
	for (size_t depth = 0; *text != '\0'; text += token_length(text)) {
		if (*text == '{' || *text == '(')
			depth++;
		else if (depth == 0 && strchr("\n;}", *text) != NULL)
			break;
		else if (depth > 0 && (*text == '}' || *text == ')'))
			depth--;
	}
	return text;
}

static bool
add_token(struct filter *filter, char *token)
{
	if (words_match(WORDS("//*", "/\\**"), token))
		return true;
	if (words_match(WORDS("[\"']http*://*"), token)) {
		token[strlen(token) - 1] = '\0';

		AUTO_FREE char *address = without_tokens(token + 1);

		strings_addf(&filter->copy, "\"%s\"", address);
		return true;
	}
	strings_add(&filter->copy, token);
	return strchr(" \t\r\n{}().=;->", *token) != NULL ||
	    words_have(filter->wanted, token);
}

void
filter_gradle(struct filter *filter, const char *text)
{
	while (*text != '\0') {
		AUTO_FREE char *token = xstrndup(text, token_length(text));

		text += strlen(token);
		if (words_have(
			WORDS("credentials", "authentication", "name"), token))
			text = past_block(text);
		else if (!add_token(filter, token)) {
			strings_free(&filter->copy);
			filter->copy = (struct strings){ 0 };
			return;
		}
	}
}
