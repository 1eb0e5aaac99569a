/*
 * Claude matches a Read() rule twice, once for its file tools and once for
 * its Bash sandbox, and neither as git does. docs/secrets.md has the table.
 * What cannot be said exactly is widened, and such an exception is dropped.
 */
#include <ctype.h>
#include <string.h>

#include "base/escape.h"
#include "base/path.h"
#include "policy/deny_glob.h"
#include "sync/merge.h"
#include "sync/spelling.h"

#define HERE "/proc/self/cwd/"

static bool
is_plain_class(const char *open, const char *close)
{
	return strchr("!^]", open[1]) == NULL &&
	    open + 1 + strcspn(open + 1, GLOB_SPECIAL) == close;
}

/* Claude misreads escapes, braces and negated classes: each becomes "?". */
static char *
plain_glob(const char *pattern, bool *widened)
{
	char *const glob = xcalloc(strlen(pattern) + 1, 1);
	char *out = glob;

	for (const char *p = pattern; *p != '\0'; p++) {
		const char *close = *p == '[' ? glob_class_end(p) : NULL;
		bool plain;

		if (close != NULL) {
			plain = is_plain_class(p, close);
			p = plain ? p : close;
		} else if (*p == '\\' && p[1] != '\0')
			plain = strchr(GLOB_SPECIAL, *++p) == NULL;
		else
			plain = true;
		if (*p == '{' || *p == '}' || (*p == ' ' && p[1] == '\0'))
			plain = false;
		*out++ = (char)(plain ? *p : '?');
		*widened = *widened || !plain;
	}
	return glob;
}

/* Whether an exception further down its list may cancel the first rule. */
static bool
is_excepted(const struct rule *const *rules, bool by_whole_folder)
{
	for (size_t i = 1; rules[i] && rules[i]->list == rules[0]->list; i++)
		if (rules[i]->exception &&
		    (by_whole_folder ? ends_with(rules[i]->pattern, "/**")
				     : glob_may_overlap(rules[0]->pattern,
					   rules[i]->pattern)))
			return true;
	return false;
}

static void
spell_absolute(struct spelling *out, const struct rule *rule, const char *base)
{
	bool widened = false;
	AUTO_FREE char *quoted = glob_quote(base);
	AUTO_FREE char *pattern = path_join(quoted, rule->pattern);
	AUTO_FREE char *glob = plain_glob(pattern, &widened);

	strings_addf(
	    &out->deny, "Read(/%s%s)", glob, rule->folder_only ? "/**" : "");
	strings_add(&out->deny_read, glob);
}

static void
spell_relative(struct spelling *out, const struct rule *const *rules)
{
	const struct rule *rule = rules[0];
	bool widened = false;
	AUTO_FREE char *glob = plain_glob(rule->pattern, &widened);
	const bool one_name = strchr(glob, '/') == NULL;
	const char *start = rule->anchor == AT_PROJECT ? "./" : "**/";

	if (rule->exception && rule->anchor == AT_PROJECT) {
		start = "";
		widened = widened || one_name;
	}
	if (rule->exception && widened)
		return;
	/*
	 * The Bash sandbox ignores exceptions, and would hide every package's
	 * certificates. A bare name binds it at the top of the project only,
	 * and the file tools at any depth.
	 */
	if (!rule->exception && rule->anchor == AT_ANY_DEPTH && one_name &&
	    strchr("!#~ ", *glob) == NULL && is_excepted(rules, true))
		start = "";
	/* Claude cuts off a final "**", and would mean the folder itself. */
	strings_addf(&out->deny, "Read(%s%s%s%s%s)", rule->exception ? "!" : "",
	    start, glob, equal(path_name(glob), "**") ? "/*" : "",
	    rule->folder_only ? "/" : "");
}

static void
spell_path(struct spelling *out, const struct rule *const *rules,
    const char *home, const char *project)
{
	const struct rule *rule = rules[0];

	if (!rule_is_relative(rule))
		spell_absolute(out, rule, rule->anchor == AT_HOME ? home : "/");
	else if (rule->anchor == AT_PROJECT && project != NULL &&
	    is_utf8(project) && !rule->exception && !is_excepted(rules, false))
		spell_absolute(out, rule, project);
	else
		spell_relative(out, rules);
}

bool
may_deny_name(const char *pattern, const char *name)
{
	const char *last = path_name(pattern);

	/* A pattern for all that is in a folder matches nothing at the top. */
	return (last == pattern || last[strspn(last, "*")] != '\0') &&
	    glob_may_overlap(pattern, name);
}

static bool
is_overruled(const struct rule *const *rules, size_t exception)
{
	for (size_t i = 0; rules[i] != NULL; i++)
		if (!rules[i]->exception &&
		    (i > exception || !rule_is_relative(rules[i])) &&
		    may_deny_name(rules[i]->pattern, rules[exception]->pattern))
			return true;
	return false;
}

/*
 * Writes an exception for the Bash sandbox. Your settings can name the project
 * only by a glob in Claude's current folder. The glob must match only at the
 * top, since allowRead would also open such a name inside a denied folder.
 */
static void
spell_allowed(struct spelling *out, const struct rule *const *rules, size_t i)
{
	bool widened = false;
	AUTO_FREE char *glob = plain_glob(rules[i]->pattern, &widened);
	const int last = (int)strlen(glob) - 1;

	if (widened || rules[i]->folder_only || strchr(glob, '/') != NULL ||
	    strstr(glob, "**") != NULL || is_overruled(rules, i))
		return;
	if (strpbrk(glob, GLOB_SPECIAL) != NULL)
		strings_addf(&out->allow_read, HERE "%s", glob);
	else if (isalnum((unsigned char)glob[last]))
		strings_addf(
		    &out->allow_read, HERE "%.*s[%c]", last, glob, glob[last]);
}

void
spell_policy(struct spelling *out, const struct policy *policy,
    const char *home, const char *project, bool stand_ins)
{
	AUTO_FREE const struct rule **rules =
	    merge_lists(policy, &(struct strings){ 0 });
	const struct rule *rule;

	for (size_t i = 0; rules[i] != NULL; i++)
		if ((project != NULL || rules[i]->origin != FROM_PROJECT) &&
		    !(stand_ins && rule_is_relative(rules[i])))
			spell_path(out, rules + i, home, project);
	for (size_t i = 0; rules[i] != NULL && project == NULL; i++)
		if (rules[i]->exception && rules[i]->origin != FROM_PROJECT)
			spell_allowed(out, rules, i);
	for (size_t i = 0; (rule = policy_rule(policy, i)) != NULL; i++)
		if (rule->kind == RULE_BASH &&
		    (project != NULL || rule->origin != FROM_PROJECT))
			strings_addf(&out->deny, "Bash(%s)", rule->pattern);
	drop_repeats(&out->deny);
	drop_repeats(&out->deny_read);
	drop_repeats(&out->allow_read);
}

void
spelling_free(struct spelling *spelling)
{
	strings_free(&spelling->deny);
	strings_free(&spelling->deny_read);
	strings_free(&spelling->allow_read);
}
