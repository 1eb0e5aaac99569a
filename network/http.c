#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "network/http.h"

#define TOKEN                                                  \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" \
	"0123456789!#$%&'*+-.^_`|~"
#define CHUNK_DIGITS_MAX 15

static enum parsed
refuse(struct head *head, const char *fault)
{
	head->fault = fault;
	return PARSE_BAD;
}

/* Finds the empty line. Before it, CR and LF come only as a pair. */
static enum parsed
measure(const char *data, size_t length, struct head *head)
{
	for (size_t i = 0; i < length && i < HEAD_MAX; i++) {
		const unsigned char c = (unsigned char)data[i];

		if ((c == '\n') != (i > 0 && data[i - 1] == '\r'))
			return refuse(head, "a line does not end in CRLF");
		if (c == 0x7f ||
		    (c < ' ' && c != '\t' && c != '\r' && c != '\n'))
			return refuse(head, "a control character");
		if (c == '\n' && i >= 3 && data[i - 2] == '\n') {
			head->length = i + 1;
			return PARSED;
		}
	}
	return length < HEAD_MAX ? PARSE_MORE
				 : refuse(head, "more than 64 KiB of headers");
}

/* Takes what comes before the separator; NULL if there is none. */
static char *
cut(char **rest, const char *separator)
{
	char *piece = *rest;
	char *end = strstr(piece, separator);

	if (end == NULL)
		return NULL;
	*end = '\0';
	*rest = end + strlen(separator);
	return piece;
}

static bool
is_token(const char *text)
{
	return text != NULL && *text != '\0' &&
	    text[strspn(text, TOKEN)] == '\0';
}

static bool
parse_target(const char *text, struct head *head)
{
	if (strchr(text, '\t') != NULL)
		return false;
	if (equal(head->method, "CONNECT")) {
		head->form = FORM_TUNNEL;
		return target_parse(text, 0, &head->url.target) &&
		    head->url.target.port != 0;
	}
	head->form = *text == '/' ? FORM_ORIGIN : FORM_ABSOLUTE;
	head->url.path = text;
	return head->form == FORM_ORIGIN || url_parse(text, &head->url);
}

static enum parsed
parse_first_line(char *line, struct head *head)
{
	head->method = cut(&line, " ");

	const char *target = cut(&line, " ");

	head->version = line;
	if (!is_token(head->method) || target == NULL ||
	    !words_have(WORDS("HTTP/1.1", "HTTP/1.0"), head->version))
		return refuse(head, "not an HTTP/1 request");
	return parse_target(target, head) ? PARSED
					  : refuse(head, "a bad host or port");
}

static enum parsed
parse_field(char *line, struct head *head)
{
	const char *name = cut(&line, ":");

	if (!is_token(name))
		return refuse(head, "a malformed header");
	if (head->field_count == FIELDS_MAX)
		return refuse(head, "more than 256 headers");
	head->fields[head->field_count++] = (struct field){ name, trim(line) };
	return PARSED;
}

static enum parsed
parse_framing(struct head *head)
{
	size_t claims = 0;
	bool good = true;

	for (size_t i = 0; i < head->field_count && good; i++) {
		const struct field *field = &head->fields[i];

		if (strcasecmp(field->name, "Content-Length") == 0) {
			good = claims++ == 0 &&
			    parse_number(
				field->value, INT64_MAX, &head->body.run);
		} else if (strcasecmp(field->name, "Transfer-Encoding") == 0) {
			head->body.chunked = true;
			good = claims++ == 0 &&
			    strcasecmp(field->value, "chunked") == 0 &&
			    equal(head->version, "HTTP/1.1");
		}
	}
	return good ? PARSED : refuse(head, "the body's length is unclear");
}

enum parsed
head_parse(const char *data, size_t length, struct head *head)
{
	*head = (struct head){ 0 };

	enum parsed result = measure(data, length, head);

	if (result != PARSED)
		return result;
	head->text = xstrndup(data, head->length - strlen("\r\n"));

	char *rest = head->text;

	for (char *line; result == PARSED && (line = cut(&rest, "\r\n"));)
		result = line == head->text ? parse_first_line(line, head)
					    : parse_field(line, head);
	return result == PARSED ? parse_framing(head) : result;
}

void
head_free(struct head *head)
{
	free(head->text);
	head->text = NULL;
}

const char *
head_field(const struct head *head, const char *name)
{
	for (size_t i = 0; i < head->field_count; i++)
		if (strcasecmp(head->fields[i].name, name) == 0)
			return head->fields[i].value;
	return NULL;
}

static enum parsed
skip_line_end(const char *data, size_t length, size_t *at)
{
	for (const char *c = "\r\n"; *c != '\0'; c++) {
		if (*at == length)
			return PARSE_MORE;
		if (data[(*at)++] != *c)
			return PARSE_BAD;
	}
	return PARSED;
}

static int
hex_value(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	if (c >= 'A' && c <= 'F')
		return c - 'A' + 10;
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Extensions and trailers are refused: servers differ on them. */
enum parsed
chunk_parse(const char *data, size_t length, struct body *body)
{
	size_t at = 0, digits = 0;
	uint64_t size = 0;
	enum parsed result =
	    body->begun ? skip_line_end(data, length, &at) : PARSED;

	if (result != PARSED)
		return result;
	for (; at < length && hex_value(data[at]) != -1; at++) {
		if (++digits > CHUNK_DIGITS_MAX)
			return PARSE_BAD;
		size = size * 16 + (uint64_t)hex_value(data[at]);
	}
	if (digits == 0 && at < length)
		return PARSE_BAD;
	result = skip_line_end(data, length, &at);
	if (result == PARSED && size == 0)
		result = skip_line_end(data, length, &at);
	if (result == PARSED)
		*body = (struct body){ at + size, size > 0, size > 0 };
	return result;
}
