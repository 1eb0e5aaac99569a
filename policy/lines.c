#include <string.h>

#include "base/escape.h"
#include "base/text.h"
#include "policy/lines.h"

#define BLANKS " \t"

static bool
is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static const char *
take_line(struct lines *lines)
{
	const char *text = lines->rest;
	size_t length = 0;

	while (length < lines->left && text[length] != '\n' &&
	    text[length] != '\r')
		length++;

	size_t used = length < lines->left ? length + 1 : length;

	if (used < lines->left && text[length] == '\r' && text[used] == '\n')
		used++;
	lines->rest += used;
	lines->left -= used;
	lines->number++;
	if (length > LINES_MAX_LINE)
		return "the line is longer than 4096 bytes";
	memcpy(lines->line, text, length);
	lines->line[length] = '\0';
	if (strlen(lines->line) != length || !is_utf8(lines->line))
		return "not UTF-8 text; save the file as UTF-8";
	return NULL;
}

/* The last byte of the escape, the quotation or the plain byte at `p'. */
static char *
token_end(char *p, bool starts_word)
{
	char *close = NULL;

	if (*p == '\\' && p[1] != '\0')
		return p + 1;
	if (starts_word && (*p == '"' || *p == '\''))
		close = strchr(p + 1, *p);
	return close != NULL ? close : p;
}

static const char *
cut_comment(char *text)
{
	char *end = text;

	for (char *p = text; *p != '\0'; p++) {
		const bool apart = p == text || p != end;

		if (apart && *p == '#') {
			if (p != text && strchr(BLANKS "#", p[1]) == NULL)
				return "a comment or a name? Put a blank after the #, or quote the name";
			break;
		}
		if (!is_blank(*p)) {
			p = token_end(p, apart || strchr("!:=", p[-1]) != NULL);
			end = p + 1;
		}
	}
	*end = '\0';
	return NULL;
}

/* These come along with text from a web page, and would match nothing. */
static const char *
check_visible(const char *text)
{
	static const char *const unseen[] = { "\xc2\x85", "\xc2\xa0",
		"\xc2\xad", "\xe2\x80\x8b", "\xe2\x80\x8e", "\xe2\x80\x8f",
		"\xe2\x80\xa8", "\xe2\x80\xa9", "\xe2\x81\xa0", BOM };

	for (const char *p = text; *p != '\0'; p++) {
		const unsigned char c = (unsigned char)*p;

		if ((c < ' ' && c != '\t') || c == 0x7f)
			return "the line holds a control character";
		for (size_t i = 0; c > 0x7f && i < COUNT(unseen); i++)
			if (after(p, unseen[i]) != NULL)
				return "the line holds a no-break space or an invisible character; type it again";
	}
	return NULL;
}

char *
lines_next(struct lines *lines)
{
	while (lines->left > 0 && (lines->error = take_line(lines)) == NULL) {
		char *text = lines->line;

		/*
		 * Any line may have one, since people join files with cat(1).
		 */
		while (after(text, BOM) != NULL)
			text += strlen(BOM);
		text += strspn(text, BLANKS);
		if ((lines->error = cut_comment(text)) != NULL ||
		    (lines->error = check_visible(text)) != NULL)
			return NULL;
		if (*text != '\0')
			return text;
	}
	return NULL;
}

char *
unquote(char *text)
{
	char *close =
	    *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;

	if (close == NULL || close[1] != '\0')
		return text;
	*close = '\0';
	return text + 1;
}
