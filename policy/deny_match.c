#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "policy/deny_glob.h"
#include "policy/deny_match.h"

/*
 * A pattern is filed by what its last part fixes: the whole name, else the
 * last byte, else the first. A path then has four short chains to try.
 */
enum {
	BY_NAME = 0,
	NAME_CHAINS = 2048,
	BY_LAST = NAME_CHAINS,
	BY_FIRST = BY_LAST + 256,
	UNFILED = BY_FIRST + 256,
	CHAINS
};

struct entry {
	const struct rule *rule;
	size_t order;
	enum rule_anchor anchor;
	const char *pattern, *last_part;
	struct clue clue;
	struct entry *next;		 /* in its chain */
	struct entry *const *exceptions; /* the exceptions added after it */
};

struct chain {
	struct entry *first, **end;
};

struct policy {
	char *home, *project;
	struct rule **rules;
	size_t count;
	struct strings texts;
	struct chain chains[RULE_BASH][CHAINS], exceptions[RULE_BASH];
	struct chain ways[CHAINS]; /* the folders that guard rules name */
};

struct subject {
	const char *path, *name;
	const char
	    *below[AT_ROOT + 1]; /* the path below each anchor, or NULL */
	bool is_folder;
	const struct subject *copy; /* NULL, or the copy that is being judged */
};

const char *const git_ref_patterns[] = { "*.git/refs/**", "*.git/logs/refs/**",
	".git/modules/**/refs/**", ".git/worktrees/**/refs/**", ".git/**/logs",
	".git/**/logs/HEAD", NULL };

static size_t
fold(char c)
{
	return (size_t)tolower((unsigned char)c);
}

static size_t
name_chain(const char *name)
{
	size_t hash = 0;

	for (; *name != '\0'; name++)
		hash = hash * 31 + ((unsigned char)*name | 0x20U);
	return BY_NAME + hash % NAME_CHAINS;
}

static size_t
chain_for(const char *part)
{
	const size_t length = strlen(part);

	if (strcspn(part, GLOB_SPECIAL) == length)
		return name_chain(part);
	if (strchr(GLOB_SPECIAL, part[length - 1]) == NULL)
		return BY_LAST + fold(part[length - 1]);
	return strchr(GLOB_SPECIAL, *part) ? UNFILED : BY_FIRST + fold(*part);
}

static struct entry **
chain_end(struct chain *chain)
{
	return chain->end != NULL ? chain->end : &chain->first;
}

static void
add_entry(struct policy *policy, struct chain *chains, const struct rule *rule,
    enum rule_anchor anchor, const char *pattern)
{
	struct chain *exceptions = &policy->exceptions[rule->kind];
	struct chain *chain = rule->exception
	    ? exceptions
	    : &chains[chain_for(path_name(pattern))];
	struct entry *entry = xcalloc(1, sizeof(*entry));

	*entry = (struct entry){ rule, policy->count, anchor, pattern,
		path_name(pattern), glob_clue(pattern), NULL,
		chain_end(exceptions) };
	*chain_end(chain) = entry;
	chain->end = &entry->next;
}

static const char *
keep(struct policy *policy, const char *text)
{
	strings_add(&policy->texts, text);
	return policy->texts.items[policy->texts.count - 1];
}

static void
add_ways(struct policy *policy, const struct rule *rule)
{
	AUTO_FREE char *way = xstrdup(rule->pattern);

	for (char *slash; (slash = strrchr(way, '/')) != NULL;) {
		*slash = '\0';
		if (*path_name(way) != '*')
			add_entry(policy, policy->ways, rule, rule->anchor,
			    keep(policy, way));
	}
}

struct policy *
policy_new(const char *home, const char *project)
{
	struct policy *policy = xcalloc(1, sizeof(*policy));

	policy->home = xstrdup(home);
	policy->project = project != NULL ? xstrdup(project) : NULL;
	return policy;
}

void
policy_add(struct policy *policy, const struct rule *given, const char *also)
{
	struct rule *rule = xcalloc(1, sizeof(*rule));

	*rule = *given;
	rule->file = keep(policy, given->file);
	rule->text = keep(policy, given->text);
	rule->pattern = keep(policy, given->pattern);
	if (policy->count % 256 == 0)
		policy->rules = xreallocarray(
		    policy->rules, policy->count + 256, sizeof(struct rule *));
	policy->rules[policy->count++] = rule;
	if (rule->kind == RULE_BASH)
		return;

	struct chain *chains = policy->chains[rule->kind];

	add_entry(policy, chains, rule, rule->anchor, rule->pattern);
	if (also != NULL)
		add_entry(policy, chains, rule, AT_ROOT, keep(policy, also));
	if (rule->kind == RULE_GUARD && !rule->exception)
		add_ways(policy, rule);
}

static void
free_chain(struct chain *chain)
{
	for (struct entry *entry = chain->first, *next; entry; entry = next) {
		next = entry->next;
		free(entry);
	}
}

void
policy_free(struct policy *policy)
{
	if (policy == NULL)
		return;
	for (size_t kind = 0; kind < RULE_BASH; kind++) {
		free_chain(&policy->exceptions[kind]);
		for (size_t i = 0; i < CHAINS; i++)
			free_chain(&policy->chains[kind][i]);
	}
	for (size_t i = 0; i < CHAINS; i++)
		free_chain(&policy->ways[i]);
	for (size_t i = 0; i < policy->count; i++)
		free(policy->rules[i]);
	free(policy->rules);
	strings_free(&policy->texts);
	free(policy->home);
	free(policy->project);
	free(policy);
}

static bool
matches(const struct entry *entry, const struct subject *subject)
{
	const char *path = subject->below[entry->anchor];
	const bool any_depth = entry->anchor == AT_ANY_DEPTH;

	if (path == NULL || *path == '\0' ||
	    (entry->rule->folder_only && !subject->is_folder) ||
	    !glob_has_clue(
		entry->clue.text >= entry->last_part ? subject->name : path,
		entry->clue) ||
	    !glob_name(entry->last_part, subject->name))
		return false;
	return (any_depth && entry->last_part == entry->pattern) ||
	    glob_path(entry->pattern, path, any_depth);
}

static const struct entry *
exception_to(const struct entry *entry, const struct subject *subject)
{
	for (const struct entry *later = *entry->exceptions;
	     later != NULL && later->rule->list == entry->rule->list;
	     later = later->next)
		if (matches(later, subject) ||
		    (subject->copy != NULL && matches(later, subject->copy)))
			return later;
	return NULL;
}

/*
 * git keeps a branch as a file of the same name, and fails if it cannot read
 * one. So a rule for any depth spares refs and logs, unless it names ".git".
 */
static bool
is_spared_ref(const struct entry *entry, const struct subject *subject)
{
	if (entry->rule->kind != RULE_DENY ||
	    entry->rule->origin == FROM_SYSTEM ||
	    entry->anchor != AT_ANY_DEPTH ||
	    strstr(entry->pattern, ".git/") != NULL)
		return false;
	for (size_t i = 0; git_ref_patterns[i] != NULL; i++)
		if (glob_path(git_ref_patterns[i], subject->path + 1, true))
			return true;
	return false;
}

static const struct entry *
first_match(const struct chain *chain, const struct subject *subject)
{
	const struct entry *exception = NULL;

	for (const struct entry *entry = chain->first; entry != NULL;
	     entry = entry->next) {
		if (exception != NULL && entry->order < exception->order)
			continue;
		if (matches(entry, subject) && !is_spared_ref(entry, subject) &&
		    (exception = exception_to(entry, subject)) == NULL)
			return entry;
	}
	return NULL;
}

static struct subject
subject_of(const struct policy *policy, const char *path, bool is_folder)
{
	/* The names of the project and its parents are no part of a match. */
	const char *inside =
	    policy->project != NULL ? path_within(path, policy->project) : NULL;

	return (struct subject){ .path = path,
		.name = path_name(path),
		.below = { [AT_ANY_DEPTH] = inside != NULL ? inside : path + 1,
		    [AT_PROJECT] = inside,
		    [AT_HOME] = path_within(path, policy->home),
		    [AT_ROOT] = path + 1 },
		.is_folder = is_folder };
}

static const struct rule *
match_in(const struct chain *all, const struct subject *subject)
{
	const char *name = subject->name;

	if (*name == '\0')
		return NULL;

	const size_t chains[] = { name_chain(name), BY_FIRST + fold(*name),
		BY_LAST + fold(name[strlen(name) - 1]), UNFILED };
	const struct entry *best = NULL;

	for (size_t i = 0; i < COUNT(chains); i++) {
		const struct entry *entry =
		    first_match(&all[chains[i]], subject);

		if (entry != NULL && (!best || entry->order < best->order))
			best = entry;
	}
	return best != NULL ? best->rule : NULL;
}

/* Matches the copy's name without its first `head' and last `tail' bytes. */
static const struct rule *
match_original(const struct policy *policy, const struct subject *copy,
    size_t head, size_t tail)
{
	AUTO_FREE char *path =
	    format("%.*s%.*s", (int)(copy->name - copy->path), copy->path,
		(int)(strlen(copy->name) - head - tail), copy->name + head);
	struct subject original = subject_of(policy, path, copy->is_folder);

	original.copy = copy;
	return match_in(policy->chains[RULE_DENY], &original);
}

/* An editor's copy of a denied file holds the same secret. */
static const struct rule *
match_as_copy(const struct policy *policy, const struct subject *copy)
{
	static const struct {
		const char *start, *tail;
		size_t head; /* how much of `start' the editor has added */
	} forms[] = { { "", "~", 0 }, { "", ".bak", 0 }, { "#", "#", 1 },
		{ ".", ".sw?", 1 },
		/* Vim adds no dot to a name that begins with one. */
		{ ".", ".sw?", 0 } };
	const size_t length = strlen(copy->name);
	const struct rule *rule = NULL;

	for (size_t i = 0; i < COUNT(forms) && rule == NULL; i++) {
		const size_t head = forms[i].head;
		const size_t tail = strlen(forms[i].tail);

		if (length > head + tail && after(copy->name, forms[i].start) &&
		    glob_name(forms[i].tail, copy->name + length - tail))
			rule = match_original(policy, copy, head, tail);
	}
	return rule;
}

const struct rule *
policy_match(const struct policy *policy, enum rule_kind kind, const char *path,
    bool is_folder)
{
	if (kind == RULE_BASH)
		return NULL;

	const struct subject subject = subject_of(policy, path, is_folder);
	const struct rule *own = match_in(policy->chains[kind], &subject);
	const struct rule *as_copy =
	    kind == RULE_DENY ? match_as_copy(policy, &subject) : NULL;

	return own == NULL || (as_copy != NULL && as_copy->origin < own->origin)
	    ? as_copy
	    : own;
}

const struct rule *
policy_guards_below(const struct policy *policy, const char *path)
{
	const struct subject subject = subject_of(policy, path, false);

	return match_in(policy->ways, &subject);
}

const struct rule *
policy_rule(const struct policy *policy, size_t index)
{
	return index < policy->count ? policy->rules[index] : NULL;
}

const struct rule *
policy_find(const struct policy *policy, const char *text)
{
	for (size_t i = 0; i < policy->count; i++) {
		const struct rule *rule = policy->rules[i];

		if (rule->kind == RULE_DENY && !rule->exception &&
		    equal(rule->text, text))
			return rule;
	}
	return NULL;
}
