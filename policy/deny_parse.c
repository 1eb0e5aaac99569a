#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "policy/deny_glob.h"
#include "policy/deny_parse.h"
#include "policy/lines.h"

#define INCLUDES_MAX 64

static char *
keep(struct deny_list *list, char *text)
{
	strings_take(&list->texts, text);
	return text;
}

/* What follows "word:", or NULL. */
static char *
directive(char *line, const char *word)
{
	if (strncasecmp(line, word, strlen(word)) != 0)
		return NULL;
	line += strlen(word);
	line += strspn(line, " \t");
	return *line == ':' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

/* Text that is meant as something else, and as a name would match nothing. */
static const char *
check_intent(const char *text)
{
	const char *rest = text + strspn(text, LETTERS);

	if (rest != text && rest[strspn(rest, " \t")] == ':')
		return "unknown word before the colon; there are bash:, guard: and include:";
	if ((after(text, "Read(") || after(text, "Bash(")) &&
	    ends_with(text, ")"))
		return "this is the syntax of settings.json; write the pattern alone, or bash: COMMAND";
	if (after(text, "\xe2\x80\x9c") || after(text, "\xe2\x80\x98"))
		return "typographic quotes; use straight ones";
	if (*text == '"' || *text == '\'')
		return "quotes must enclose the whole pattern, one to a line";
	if (after(text, "- "))
		return "a rule takes no dash before it";
	if (after(text, "<<<<<<<") || after(text, ">>>>>>>"))
		return "a merge conflict is unresolved";
	return NULL;
}

static const char *
take_anchor(struct rule *rule, const char *text)
{
	static const struct {
		const char *prefix;
		enum rule_anchor anchor;
	} anchors[] = { { "~/", AT_HOME }, { "$HOME/", AT_HOME },
		{ "${HOME}/", AT_HOME }, { "./", AT_PROJECT },
		{ "/", AT_ROOT } };
	const char *slash = strchr(text, '/');

	for (size_t i = 0; i < COUNT(anchors); i++)
		if (after(text, anchors[i].prefix) != NULL) {
			rule->anchor = anchors[i].anchor;
			return text + strlen(anchors[i].prefix);
		}
	rule->anchor = slash != NULL && slash[strspn(slash, "/")] != '\0'
	    ? AT_PROJECT
	    : AT_ANY_DEPTH;
	return text;
}

/* Drops "." and repeated "**", so that one meaning has one spelling. */
static const char *
take_names(struct strings *names, struct rule *rule, const char *text)
{
	AUTO_STRINGS struct strings raw = { 0 };
	bool was_deep = false;

	strings_split(&raw, text, "/");
	for (size_t i = 0; i < raw.count; i++) {
		const char *name = raw.items[i], *error = glob_check(name);
		const bool deep =
		    after(name, "**") && name[strspn(name, "*")] == '\0';

		if (error != NULL)
			return error;
		if (equal(name, "."))
			continue;
		if (deep && names->count == 0 && i + 1 < raw.count &&
		    rule->anchor <= AT_PROJECT)
			rule->anchor = AT_ANY_DEPTH;
		else if (!deep || !was_deep || names->count == 0)
			strings_add(names, deep ? "**" : name);
		was_deep = deep;
	}
	if (names->count == 0)
		return "the pattern names no file";
	return names->count > GLOB_MAX_NAMES
	    ? "the pattern is more than 64 folders deep"
	    : NULL;
}

/* "/x" keeps its one slash, by which the loader knows to look for ./x. */
static const char *
anchor_text(const struct rule *rule, const char *written)
{
	switch (rule->anchor) {
	case AT_PROJECT:
		return "./";
	case AT_HOME:
		return "~/";
	case AT_ROOT:
		return after(written, "//") != NULL ? "//" : "/";
	default:
		return strchr(rule->pattern, '/') != NULL ||
			strchr("!#", *rule->pattern) != NULL
		    ? "**/"
		    : "";
	}
}

static const char *
parse_pattern(struct deny_list *list, struct rule *rule, char *text)
{
	AUTO_STRINGS struct strings names = { 0 };
	const char *error;

	if ((rule->exception = *text == '!'))
		text += 1 + strspn(text + 1, " \t");
	text = unquote(text);
	if ((error = check_intent(text)) != NULL)
		return error;
	if (equal(text, "~") ||
	    (*text == '~' && isalpha((unsigned char)text[1]) &&
		strchr(text, '/') != NULL))
		return "~ stands for your home only in ~/NAME";
	if ((error = take_names(&names, rule, take_anchor(rule, text))) != NULL)
		return error;
	if (*text == '/' && text[1] != '/' && strpbrk(names.items[0], "*?["))
		return "a wildcard after / is ambiguous; write ./ for the project, or // for the root";
	rule->folder_only = ends_with(text, "/");
	rule->pattern = keep(list, strings_join(&names, "/"));
	rule->text = keep(list,
	    words_join(WORDS(rule->kind == RULE_GUARD ? "guard: " : "",
			   rule->exception ? "!" : "", anchor_text(rule, text),
			   rule->pattern, rule->folder_only ? "/" : ""),
		""));
	return NULL;
}

static const char *
parse_command(struct deny_list *list, struct rule *rule, char *text)
{
	const char *command = trim(unquote(text));

	if (*command == '\0')
		return "bash: needs a command";
	if (*command == '!')
		return "a bash: rule takes no exception";
	rule->kind = RULE_BASH;
	rule->pattern = keep(list, xstrdup(command));
	rule->text = keep(list, format("bash: %s", command));
	return NULL;
}

static const char *
parse_include(struct deny_list *list, char *text, unsigned line)
{
	const char *target = unquote(text);

	if (*target == '\0')
		return "include: needs a file or a URL";
	if (list->include_count == INCLUDES_MAX)
		return "more than 64 includes";
	if (list->includes == NULL)
		list->includes = xcalloc(INCLUDES_MAX, sizeof(struct include));
	list->includes[list->include_count++] =
	    (struct include){ keep(list, xstrdup(target)), line };
	return NULL;
}

static const char *
parse_line(struct deny_list *list, char *text, unsigned line)
{
	struct rule rule = { .kind = RULE_DENY, .line = line };
	const char *error;
	char *rest;

	if ((rest = directive(text, "include")) != NULL)
		return parse_include(list, rest, line);
	if (list->count == RULES_MAX)
		return "more than 20000 rules";
	if ((rest = directive(text, "bash")) != NULL)
		error = parse_command(list, &rule, rest);
	else if ((rest = directive(text, "guard")) != NULL) {
		rule.kind = RULE_GUARD;
		error = parse_pattern(list, &rule, rest);
	} else
		error = parse_pattern(list, &rule, text);
	if (error != NULL)
		return error;
	if (list->count % 256 == 0)
		list->rules =
		    xreallocarray(list->rules, list->count + 256, sizeof(rule));
	list->rules[list->count++] = rule;
	return NULL;
}

const char *
deny_parse(struct deny_list *list, const char *data, size_t length)
{
	struct lines lines = { .rest = data, .left = length };
	char *text;

	while (lines.error == NULL && (text = lines_next(&lines)) != NULL)
		lines.error = parse_line(list, text, lines.number);
	list->error_line = lines.number;
	return lines.error;
}

void
deny_list_free(struct deny_list *list)
{
	free(list->rules);
	free(list->includes);
	strings_free(&list->texts);
	*list = (struct deny_list){ 0 };
}
