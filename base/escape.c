#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"

/* The length of the character at `text', or 0 if it is not UTF-8. */
static size_t
decode(const char *text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *s = (const unsigned char *)text;

	*code = s[0];
	if (s[0] < 0x80)
		return 1;
	if (s[0] < 0xc0 || s[0] > 0xf4)
		return 0;
	const size_t length = s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;
	*code &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (s[i] & 0x3fU);
	}
	if (*code < least[length] || *code > 0x10ffff ||
	    (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

bool
is_utf8(const char *text)
{
	uint32_t code;

	for (size_t length; *text != '\0'; text += length)
		if ((length = decode(text, &code)) == 0)
			return false;
	return true;
}

/* C0, DEL, C1, and the marks that reorder a line. */
static bool
is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) ||
	    (code >= 0x202a && code <= 0x202e) ||
	    (code >= 0x2066 && code <= 0x2069);
}

static char *
escape_also(const char *text, char also)
{
	char *const result = xcalloc(strlen(text) + 1, 4);
	char *out = result;

	while (*text != '\0') {
		uint32_t code;
		const size_t length = decode(text, &code);

		if (length == 0 || is_control(code) || *text == also) {
			out +=
			    snprintf(out, 5, "\\x%02x", (unsigned char)*text++);
			continue;
		}
		memcpy(out, text, length);
		out += length;
		text += length;
	}
	return result;
}

char *
escape(const char *text)
{
	return escape_also(text, '\0');
}

char *
shell_quote(const char *text)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyz"
				    "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789_-+=:,./@%";

	if (*text != '\0' && text[strspn(text, plain)] == '\0')
		return xstrdup(text);

	char *const result = xcalloc(strlen(text) + 1, 4);
	char *out = result;

	*out++ = '\'';
	for (; *text != '\0'; text++) {
		if (*text == '\'')
			out = stpcpy(out, "'\\'");
		*out++ = *text;
	}
	*out = '\'';
	return result;
}

json_t *
json_display(const char *text)
{
	AUTO_FREE char *shown = is_utf8(text) ? xstrdup(text) : escape(text);

	return json_string(shown);
}

char *
encode_bytes(const char *bytes)
{
	return escape_also(bytes, '\\');
}

char *
decode_bytes(const char *text)
{
	char *const result = xstrdup(text);
	char *out = result;

	while (*text != '\0') {
		if (text[0] == '\\' && text[1] == 'x' &&
		    isxdigit((unsigned char)text[2]) &&
		    isxdigit((unsigned char)text[3])) {
			const char digits[] = { text[2], text[3], '\0' };

			*out++ = (char)strtol(digits, NULL, 16);
			text += 4;
		} else
			*out++ = *text++;
	}
	*out = '\0';
	return result;
}

json_t *
json_bytes(const char *bytes)
{
	AUTO_FREE char *text = encode_bytes(bytes);

	return json_string(text);
}

char *
json_bytes_value(const json_t *value)
{
	const char *text = json_string_value(value);

	return text != NULL ? decode_bytes(text) : NULL;
}

char *
without_logins(const char *text)
{
	char *result = xstrdup(text);

	for (char *at = result; (at = strstr(at, "://")) != NULL;) {
		at += strlen("://");

		char *host = at + strcspn(at, "/ \n");

		while (host > at && host[-1] != '@')
			host--;
		memmove(at, host, strlen(host) + 1);
	}
	return result;
}
