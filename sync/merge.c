
#include "sync/merge.h"
#include "base/table.h"
#include "policy/deny_glob.h"

bool
rule_is_relative(const struct rule *rule)
{
	return rule->anchor == AT_ANY_DEPTH || rule->anchor == AT_PROJECT;
}

static bool
stays_in_its_list(const struct rule *exception, const struct rule **merged,
    size_t count, const struct strings *above)
{
	bool shared = false; /* that list makes the same exception further on */

	for (size_t i = 0; i < above->count; i++)
		if (glob_may_overlap(above->items[i], exception->pattern))
			return false;
	for (size_t i = count; i-- > 0;) {
		const struct rule *rule = merged[i];

		if (i + 1 < count && rule->list != merged[i + 1]->list)
			shared = false;
		if (rule->list == exception->list || !rule_is_relative(rule))
			continue;
		if (rule->exception)
			shared = shared || equal(rule->text, exception->text);
		else if (!shared &&
		    glob_may_overlap(rule->pattern, exception->pattern))
			return false;
	}
	return true;
}

const struct rule **
merge_lists(const struct policy *policy, const struct strings *above)
{
	/* The first list keeps all its exceptions, and yours has the most. */
	static const enum rule_origin order[] = { FROM_USER, FROM_SYSTEM,
		FROM_PROJECT };
	const struct rule *rule;
	size_t total = 0, count = 0;

	while (policy_rule(policy, total) != NULL)
		total++;

	const struct rule **merged = xcalloc(total + 1, sizeof(struct rule *));

	for (size_t pass = 0; pass < COUNT(order); pass++)
		for (size_t i = 0; (rule = policy_rule(policy, i)) != NULL; i++)
			if (rule->kind == RULE_DENY &&
			    rule->origin == order[pass] &&
			    (!rule->exception ||
				(rule_is_relative(rule) &&
				    stays_in_its_list(
					rule, merged, count, above))))
				merged[count++] = rule;
	return merged;
}

void
drop_repeats(struct strings *list)
{
	AUTO_TABLE struct table last = { 0 };
	struct strings kept = { 0 };

	for (size_t i = 0; i < list->count; i++)
		table_set(&last, list->items[i], (int64_t)i);
	for (size_t i = 0; i < list->count; i++)
		if (table_get(&last, list->items[i]) == (int64_t)i)
			strings_add(&kept, list->items[i]);
	strings_free(list);
	*list = kept;
}
