/* The text of one deny list, as rules. */
#pragma once

#include "base/text.h"
#include "policy/deny.h"

#define RULES_MAX 20000

struct include {
	char *target;
	unsigned line;
};

/* Starts as { 0 }. A rule's file, origin and list are the caller's to set. */
struct deny_list {
	struct rule *rules;
	size_t count;
	struct include *includes;
	size_t include_count;
	struct strings texts; /* what the above point to */
	unsigned error_line;
};

/* NULL, or what is wrong with line `error_line'. */
const char *deny_parse(struct deny_list *, const char *data, size_t length);
void deny_list_free(struct deny_list *);
