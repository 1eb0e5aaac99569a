#include <stdlib.h>
#include <string.h>

#include "network/address.h"
#include "network/allowlist.h"

static char *
add_pattern(struct allowlist *list, const char *text)
{
	regex_t *pattern = xcalloc(1, sizeof(*pattern));
	const int error = regcomp(pattern, text, REG_EXTENDED | REG_ICASE);
	char reason[128];

	if (error != 0) {
		regerror(error, pattern, reason, sizeof(reason));
		free(pattern);
		return format("not a regular expression: %s", reason);
	}
	list->patterns = xreallocarray(
	    list->patterns, list->pattern_count + 1, sizeof(regex_t *));
	list->patterns[list->pattern_count++] = pattern;
	return NULL;
}

static const char *
fault_of(const char *rule)
{
	if (equal(rule, "*"))
		return "to allow every host, use --network-unrestricted";
	if (strchr(rule, '/') != NULL)
		return "give the host alone, with no scheme, path or range";
	if (strpbrk(rule, ", \t") != NULL)
		return "give one host at a time";
	return "expected HOST, *.DOMAIN or [IPV6], and perhaps :PORT";
}

char *
allowlist_add(struct allowlist *list, const char *text)
{
	const char *pattern = after(text, PATTERN_MARK);
	const char *domain = after(text, "*.");
	struct host_rule rule = { .below = domain != NULL };
	struct address address;

	if (pattern != NULL)
		return add_pattern(list, pattern);
	if (!target_parse(rule.below ? domain : text, 0, &rule.target) ||
	    (rule.below && address_parse(rule.target.host, &address)))
		return xstrdup(fault_of(text));
	list->hosts =
	    xreallocarray(list->hosts, list->host_count + 1, sizeof(rule));
	list->hosts[list->host_count++] = rule;
	return NULL;
}

void
allowlist_free(struct allowlist *list)
{
	for (size_t i = 0; i < list->pattern_count; i++) {
		regfree(list->patterns[i]);
		free(list->patterns[i]);
	}
	free(list->patterns);
	free(list->hosts);
	*list = (struct allowlist){ 0 };
}

static bool
rule_matches(const struct host_rule *rule, const struct target *target)
{
	if (rule->target.port == 0 ? !target_is_web(target)
				   : rule->target.port != target->port)
		return false;
	if (!rule->below)
		return equal(target->host, rule->target.host);
	for (const char *dot = strchr(target->host, '.'); dot != NULL;
	     dot = strchr(dot + 1, '.'))
		if (equal(dot + 1, rule->target.host))
			return true;
	return false;
}

bool
allowlist_names(const struct allowlist *list, const struct target *target)
{
	for (size_t i = 0; i < list->host_count; i++)
		if (rule_matches(&list->hosts[i], target))
			return true;
	return false;
}

/*
 * Anchors are easy to forget, so the match must cover the whole name, or all
 * of it from one of its dots, as (^|\.)example\.com$ does.
 */
static bool
pattern_matches(const regex_t *pattern, const char *host)
{
	regmatch_t match;

	return regexec(pattern, host, 1, &match, 0) == 0 &&
	    (match.rm_so == 0 || host[match.rm_so] == '.') &&
	    host[match.rm_eo] == '\0';
}

bool
allowlist_allows(const struct allowlist *list, const struct target *target)
{
	if (allowlist_names(list, target))
		return true;
	for (size_t i = 0; i < list->pattern_count; i++)
		if (target_is_web(target) &&
		    pattern_matches(list->patterns[i], target->host))
			return true;
	return false;
}
