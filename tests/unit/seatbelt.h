/*
 * A model of how Seatbelt reads a profile, for files. It follows published
 * descriptions, so it checks our text against those and not against a Mac.
 * Links and clones are allowed until a rule names them, whatever the default.
 */
#pragma once

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "tests/unit/unit.h"

/* A word, a string, or a list of forms. */
struct form {
	char *text;
	struct form *first, *next;
	regex_t *regex;
};

static inline char *
read_string(const char **at)
{
	char *text = xcalloc(1024, 1);
	const bool raw = **at == '#';
	size_t length = 0;

	for (*at += raw ? 2 : 1; **at != '"'; text[length++] = *(*at)++) {
		*at += **at == '\\' && !raw;
		assert_true(**at != '\0' && length < 1023);
	}
	++*at;
	return text;
}

static inline struct form *
read_forms(const char **at)
{
	struct form *first = NULL, **end = &first;

	while (*(*at += strspn(*at, " \n")) != '\0' && **at != ')') {
		if (**at == ';') {
			*at += strcspn(*at, "\n");
			continue;
		}

		struct form *form = *end = xcalloc(1, sizeof(*form));

		end = &form->next;
		if (**at == '(') {
			++*at;
			form->first = read_forms(at);
			assert_true(*(*at)++ == ')');
		} else if (**at == '"' || **at == '#') {
			form->text = read_string(at);
		} else {
			form->text = xstrndup(*at, strcspn(*at, " \n()"));
			*at += strlen(form->text);
		}
	}
	return first;
}

static inline struct form *
profile_read(const struct strings *lines)
{
	AUTO_FREE char *text = words_join(strings_words(lines), "\n");
	const char *at = text;
	struct form *forms = read_forms(&at);

	assert_string_equal(at, "");
	return forms;
}

static inline void
profile_free(struct form *form)
{
	for (struct form *next; form != NULL; form = next) {
		next = form->next;
		profile_free(form->first);
		if (form->regex != NULL)
			regfree(form->regex);
		free(form->regex);
		free(form->text);
		free(form);
	}
}

static inline bool
regex_matches(struct form *form, const char *path)
{
	if (form->regex == NULL) {
		form->regex = xcalloc(1, sizeof(regex_t));
		assert_int_equal(
		    regcomp(form->regex, form->text, REG_EXTENDED | REG_NOSUB),
		    0);
	}
	return regexec(form->regex, path, 0, NULL, 0) == 0;
}

static inline bool
filter_matches(const struct form *filter, const char *path, bool folder)
{
	const char *kind = filter->first->text;
	const bool all = equal(kind, "require-all");
	struct form *value = filter->first->next;

	assert_non_null(value);
	if (equal(kind, "require-not"))
		return !filter_matches(value, path, folder);
	if (all || equal(kind, "require-any")) {
		while (
		    value != NULL && filter_matches(value, path, folder) == all)
			value = value->next;
		return (value == NULL) == all;
	}
	if (value->text == NULL)
		return false;
	if (equal(kind, "regex"))
		return regex_matches(value, path);
	if (equal(kind, "subpath"))
		return path_within(path, value->text) != NULL;
	return equal(kind, "vnode-type") ? folder : equal(path, value->text);
}

/* 2 if the rule names the operation, 1 if a star covers it, or 0. */
static inline int
rule_weight(const struct form *rule, const char *operation, const char *path,
    bool folder)
{
	const struct form *part = rule->first->next;
	int weight = 0;

	for (; part != NULL && part->text != NULL; part = part->next)
		if (equal(part->text, operation))
			weight = 2;
		else if (weight == 0 &&
		    words_match(WORDS(part->text), operation))
			weight = 1;
	if (part != NULL && equal(part->first->text, "with"))
		part = part->next;
	if (part == NULL || weight == 0)
		return weight;
	while (part != NULL && !filter_matches(part, path, folder))
		part = part->next;
	return part != NULL ? weight : 0;
}

static inline bool
profile_allows(const struct form *rule, const char *operation, const char *path,
    bool folder)
{
	bool allowed = words_have(WORDS("file-link", "file-clone"), operation);

	for (int best = 1; rule != NULL; rule = rule->next) {
		const int weight = rule_weight(rule, operation, path, folder);

		if (weight >= best) {
			best = weight;
			allowed = equal(rule->first->text, "allow");
		}
	}
	return allowed;
}
