/*
 * The deny list in a Seatbelt profile. Pins hold the files that a launch has
 * found; these patterns hold the ones that come later. As on Linux, a session
 * may make such a file, or unpacking a package and checking out a branch would
 * fail.
 */
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "policy/deny_glob.h"
#include "policy/deny_regex.h"
#include "runner/plan/seatbelt/deny.h"
#include "runner/plan/seatbelt/filter.h"

#define REFUSED \
	"file-read-data file-read-xattr file-clone file-link file-write-unlink"

struct scope {
	const struct policy *policy;
	const char *home, *tree;
	/*
	 * Set for the rules about what lies in a matching folder. No expression
	 * can ask whether an exception matches that same folder, so an
	 * exception for any folder on the way counts.
	 */
	bool contents;
};

/* Whether a rule from the home or the root has a say in the tree. */
static bool
reaches(const struct scope *scope, const struct rule *rule, const char *base)
{
	const char *rest, *way = path_within(scope->tree, base);
	AUTO_FREE char *fixed = glob_fixed(rule->pattern, &rest);
	AUTO_FREE char *start = path_join(base, fixed);
	AUTO_FREE char *above = xstrdup(way != NULL ? way : "");

	if (strncasecmp(
		start, scope->tree, strnlen(start, strlen(scope->tree))) != 0)
		return false;
	/* A tree in a denied folder was granted by name. */
	while (scope->contents && !rule->exception && *above != '\0') {
		char *slash = strrchr(above, '/');

		if (glob_path(rule->pattern, above, false))
			return false;
		*(slash != NULL ? slash : above) = '\0';
	}
	return true;
}

/* Returns NULL if the rule can match nothing in this tree. */
static char *
filter_for(const struct scope *scope, const struct rule *rule)
{
	const char *const bases[] = { [AT_ANY_DEPTH] = scope->tree,
		[AT_PROJECT] = scope->tree,
		[AT_HOME] = scope->home,
		[AT_ROOT] = "/" };
	const char *base = bases[rule->anchor];

	if (rule->kind != RULE_DENY ||
	    (rule->anchor >= AT_HOME && !reaches(scope, rule, base)))
		return NULL;

	AUTO_FREE char *start = regex_quote(equal(base, "/") ? "" : base);
	AUTO_FREE char *rest =
	    glob_regex(rule->pattern, rule->anchor == AT_ANY_DEPTH);
	AUTO_FREE char *regex =
	    format("^%s/%s%s", start, rest, scope->contents ? "/" : "$");
	AUTO_FREE char *filter = seatbelt_filter("regex", regex);

	return rule->folder_only && !scope->contents
	    ? format("(require-all %s (vnode-type DIRECTORY))", filter)
	    : xstrdup(filter);
}

/*
 * One list, from rule `*at' on, as one filter or NULL. Each run of rules or of
 * exceptions wraps all that came before it, so the last match decides.
 */
static char *
filter_for_list(const struct scope *scope, size_t *at)
{
	const unsigned list = policy_rule(scope->policy, *at)->list;
	AUTO_STRINGS struct strings parts = { 0 };
	AUTO_FREE char *opening = xstrdup("");
	bool excepting = true;

	for (const struct rule *rule;
	     (rule = policy_rule(scope->policy, *at)) && rule->list == list;
	     ++*at) {
		AUTO_FREE char *filter = filter_for(scope, rule);

		if (filter == NULL || (rule->exception && parts.count == 0))
			continue;
		if (rule->exception != excepting) {
			AUTO_FREE char *inner = opening;

			excepting = rule->exception;
			opening = format(
			    " (require-%s%s", excepting ? "all" : "any", inner);
			strings_add(&parts, parts.count > 0 ? ")" : "");
		}
		strings_addf(&parts,
		    excepting ? "\n  (require-not %s)" : "\n  %s", filter);
	}

	AUTO_FREE char *text = strings_join(&parts, "");

	return parts.count > 0 ? format("%s%s)", opening, text) : NULL;
}

static void
add_lists(struct strings *lines, const struct scope *scope, const char *where)
{
	for (size_t at = 0; policy_rule(scope->policy, at) != NULL;) {
		AUTO_FREE char *filter = filter_for_list(scope, &at);

		if (filter != NULL)
			strings_addf(lines,
			    "(deny " REFUSED " (require-all %s\n%s))", where,
			    filter);
	}
}

/* As in policy_match(), a branch may have the name of a secret. */
static void
spare_refs(struct strings *limits)
{
	for (size_t i = 0; git_ref_patterns[i] != NULL; i++) {
		AUTO_FREE char *rest = glob_regex(git_ref_patterns[i], true);
		AUTO_FREE char *regex = format("^/%s$", rest);
		AUTO_FREE char *filter = seatbelt_filter("regex", regex);

		strings_addf(limits, "(require-not %s)", filter);
	}
}

void
seatbelt_deny(struct strings *lines, const struct policy *policy,
    const char *home, const char *tree, const struct strings *grants)
{
	AUTO_STRINGS struct strings limits = { 0 };
	AUTO_FREE char *start = regex_quote(tree);
	AUTO_FREE char *below = format("^%s/", start);

	strings_take(&limits, seatbelt_filter("regex", below));
	spare_refs(&limits);
	for (size_t i = 0; i < grants->count; i++) {
		AUTO_FREE char *filter =
		    seatbelt_filter("subpath", grants->items[i]);

		if (path_below(grants->items[i], tree))
			strings_addf(&limits, "(require-not %s)", filter);
	}

	AUTO_FREE char *outside_grants = strings_join(&limits, " ");

	for (int contents = 0; contents <= 1; contents++)
		add_lists(lines,
		    &(struct scope){ policy, home, tree, contents },
		    outside_grants);
}
