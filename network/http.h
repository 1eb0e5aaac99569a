/*
 * HTTP/1 requests, as the session sends them. Whatever a server could read in
 * another way than we do is refused, so we agree on where each request ends.
 */
#pragma once

#include "network/target.h"

#define HEAD_MAX ((size_t)64 << 10)
#define FIELDS_MAX 256

enum parsed {
	PARSED,
	PARSE_MORE, /* nothing is wrong so far */
	PARSE_BAD
};

enum form {
	FORM_TUNNEL,   /* CONNECT host:port */
	FORM_ABSOLUTE, /* GET http://host/path */
	FORM_ORIGIN    /* GET /path */
};

/* What is left of a request's body. All zero between requests. */
struct body {
	uint64_t run; /* bytes that pass before the next look */
	bool chunked; /* a chunk follows them */
	bool begun;   /* and before it, the line end of the last one */
};

struct field {
	const char *name;
	const char *value;
};

struct head {
	char *text;    /* holds the strings below */
	size_t length; /* of the head as it was sent */
	const char *fault;
	const char *method;
	const char *version;
	enum form form;
	struct url url;
	struct field fields[FIELDS_MAX];
	size_t field_count;
	struct body body;
};

/* Call head_free() whatever the result. PARSE_BAD sets the fault. */
enum parsed head_parse(const char *data, size_t length, struct head *);
void head_free(struct head *);
/* The first field of this name, or NULL. */
const char *head_field(const struct head *, const char *name);

/* Parses the next chunk's size at `data', once the body's `run' is used up. */
enum parsed chunk_parse(const char *data, size_t length, struct body *);
