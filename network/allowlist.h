/* The hosts that a session may reach. An empty list allows nothing. */
#pragma once

#include <regex.h>

#include "network/target.h"

/* Marks a regular expression among the rules. No host starts with it. */
#define PATTERN_MARK "~"

struct host_rule {
	struct target target; /* port 0 stands for 80 and 443 */
	bool below;	      /* the names under the host, and not the host */
};

/* Starts as { 0 }. */
struct allowlist {
	struct host_rule *hosts;
	size_t host_count;
	regex_t **patterns;
	size_t pattern_count;
};

/*
 * Adds HOST[:PORT], *.DOMAIN[:PORT], or PATTERN_MARK and an extended regular
 * expression. Gives NULL, or what is wrong with the rule.
 */
char *allowlist_add(struct allowlist *, const char *rule);
void allowlist_free(struct allowlist *);

bool allowlist_allows(const struct allowlist *, const struct target *);
/* The same, but regular expressions do not count. */
bool allowlist_names(const struct allowlist *, const struct target *);
