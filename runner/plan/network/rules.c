#include "runner/plan/network/rules.h"
#include "network/allowlist.h"
#include "policy/lines.h"
#include "runner/plan/expose.h"
#include "runner/plan/network/files.h"

#define RULES_MAX 20000

static char *
add_rule(struct strings *rules, const char *rule)
{
	struct allowlist trial = { 0 };
	char *fault = rules->count < RULES_MAX
	    ? allowlist_add(&trial, rule)
	    : format("more than %d rules", RULES_MAX);

	allowlist_free(&trial);
	if (fault == NULL)
		strings_add(rules, rule);
	return fault;
}

static char *
add_whitelist(const struct plan *plan, struct strings *rules, const char *path)
{
	struct lines lines = { 0 };
	AUTO_FREE char *text = NULL;
	char *unreadable = read_yours(plan, path, &text, &lines.left);

	if (unreadable != NULL)
		return unreadable;
	lines.rest = text;
	for (const char *line; (line = lines_next(&lines)) != NULL;) {
		AUTO_FREE char *rule = format(PATTERN_MARK "%s", line);
		/*
		 * regcomp(3) accepts a leading *, but the pattern then matches
		 * nothing.
		 */
		AUTO_FREE char *fault = after(line, "*") != NULL
		    ? xstrdup("not a regular expression: write .*\\. for *.")
		    : add_rule(rules, rule);

		if (fault != NULL)
			return format("%s:%u: %s", path, lines.number, fault);
	}
	return lines.error != NULL
	    ? format("%s:%u: %s", path, lines.number, lines.error)
	    : NULL;
}

char *
rules_from_options(const struct plan *plan, const struct options *options,
    struct strings *rules, struct strings *files)
{
	for (size_t i = 0; i < options->network_allow.count; i++) {
		const char *rule = options->network_allow.items[i];
		AUTO_FREE char *fault = after(rule, PATTERN_MARK) != NULL
		    ? xstrdup("patterns belong in a --network-whitelist")
		    : add_rule(rules, rule);

		if (fault != NULL)
			return format("network-allow %s: %s", rule, fault);
	}
	for (size_t i = 0; i < options->network_whitelist.count; i++) {
		AUTO_FREE char *path =
		    expand_home(options->network_whitelist.items[i]);
		AUTO_FREE char *fault = add_whitelist(plan, rules, path);

		strings_add_once(files, path);
		if (fault != NULL)
			return format("network-whitelist %s", fault);
	}
	return NULL;
}
