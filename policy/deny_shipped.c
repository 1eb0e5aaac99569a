/*
 * The shipped rules come first, and yours follow, so a "!" cancels any of them.
 *
 * Set-up once seeded your list with a copy of the shipped one. Order matters
 * in such a copy, and so does a line that is missing. It is therefore kept as
 * it is, and each newer rule goes where the shipped list has it. That happens
 * at every load, so the file is never rewritten and needs no upgrade.
 */
#include <stdlib.h>
#include <string.h>

#include "base/say.h"
#include "base/table.h"
#include "policy/deny_glob.h"
#include "policy/deny_shipped.h"

#define SHIPPED_LIST PKGDATADIR "/" DENY_LIST

static struct deny_list shipped, seed;
/* These and the tables below give a rule's last position, counted from 1. */
static struct table in_shipped, in_seed;

struct merge {
	struct table in_yours;
	bool is_copy;
	struct rule *rules;
	size_t count;
};

static void
index_rules(struct table *table, const struct deny_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		table_set(table, list->rules[i].text, (int64_t)i + 1);
}

static size_t
position(const struct table *table, const struct rule *rule)
{
	return (size_t)table_get(table, rule->text);
}

static void
parse(struct deny_list *list, struct table *table, const char *const *lines)
{
	AUTO_FREE char *text = words_join(lines, "\n");
	const char *error = deny_parse(list, text, strlen(text));

	if (error != NULL)
		die("%s:%u: %s", SHIPPED_LIST, list->error_line, error);
	for (size_t i = 0; i < list->count; i++)
		list->rules[i].file = SHIPPED_LIST;
	index_rules(table, list);
}

/* A list that has lost most of the seed counts as written by hand. */
static bool
holds_most_of_seed(const struct table *in_yours)
{
	size_t all = 0, kept = 0;

	for (size_t i = 0; i < seed.count; i++)
		if (seed.rules[i].kind == RULE_DENY) {
			all++;
			kept += position(in_yours, &seed.rules[i]) > 0;
		}
	return kept > all / 2;
}

static bool
was_seeded(const struct merge *merge, const struct rule *rule)
{
	return merge->is_copy && position(&in_seed, rule) > 0;
}

static bool
may_cancel_yours(const struct merge *merge, const struct rule *exception)
{
	for (size_t i = 0; i < merge->count; i++) {
		const struct rule *rule = &merge->rules[i];

		if (rule->file == NULL && rule->kind == RULE_DENY &&
		    !rule->exception && !was_seeded(merge, rule) &&
		    glob_may_overlap(rule->pattern, exception->pattern))
			return true;
	}
	return false;
}

/*
 * Claude's settings and some ignore files cannot say every exception. So a
 * rule is left out if you repeat it with a "!" after your first `from' rules.
 */
static void
add_unless_negated(struct merge *merge, const struct rule *rule, size_t from)
{
	AUTO_FREE char *negation = format("!%s", rule->text);

	if ((size_t)table_get(&merge->in_yours, negation) <= from)
		merge->rules[merge->count++] = *rule;
}

/*
 * Adds shipped rules from there on, up to the next that your copy holds. A
 * newer exception never opens what you have denied, whether by a rule of your
 * own or by deleting the exception that the newer one follows.
 */
static void
add_newer(struct merge *merge, size_t from)
{
	bool unwanted = false;

	for (size_t i = from; i < shipped.count; i++) {
		const struct rule *rule = &shipped.rules[i];

		if (rule->kind == RULE_GUARD)
			continue;
		if (was_seeded(merge, rule)) {
			if (position(&merge->in_yours, rule) > 0)
				return;
			unwanted = rule->exception;
		} else if (!rule->exception ||
		    (!unwanted && !may_cancel_yours(merge, rule)))
			add_unless_negated(merge, rule, 0);
	}
}

/* A guard that a copy repeats would undo the exceptions shipped since. */
static bool
is_copied_guard(const struct merge *merge, const struct rule *rule)
{
	return merge->is_copy && rule->kind == RULE_GUARD && !rule->exception &&
	    (position(&in_seed, rule) > 0 || position(&in_shipped, rule) > 0);
}

/* Where a line comes twice, the second is one that you wrote. */
static void
add_yours(struct merge *merge, const struct deny_list *yours)
{
	AUTO_TABLE struct table seen = { 0 };

	for (size_t i = 0; i < yours->count; i++) {
		const struct rule *rule = &yours->rules[i];
		const bool first = position(&seen, rule) == 0;

		table_set(&seen, rule->text, 1);
		if (first && rule->kind == RULE_DENY &&
		    was_seeded(merge, rule) &&
		    position(&in_shipped, rule) > 0) {
			add_unless_negated(merge, rule, i);
			add_newer(merge, position(&in_shipped, rule));
		} else if (!first || !is_copied_guard(merge, rule))
			merge->rules[merge->count++] = *rule;
	}
}

void
deny_add_shipped(struct deny_list *yours)
{
	struct merge merge = { 0 };

	if (shipped.count == 0) {
		parse(&shipped, &in_shipped, shipped_deny_list);
		parse(&seed, &in_seed, seeded_deny_list);
	}
	index_rules(&merge.in_yours, yours);
	merge.is_copy = holds_most_of_seed(&merge.in_yours);
	merge.rules =
	    xcalloc(shipped.count + yours->count, sizeof(struct rule));
	for (size_t i = 0; i < shipped.count; i++)
		if (shipped.rules[i].kind == RULE_GUARD)
			merge.rules[merge.count++] = shipped.rules[i];
	add_newer(&merge, 0);
	add_yours(&merge, yours);
	table_free(&merge.in_yours);
	free(yours->rules);
	yours->rules = merge.rules;
	yours->count = merge.count;
}
