#include <string.h>

#include "base/text.h"
#include "sync/ignore_block.h"
#include "sync/merge.h"

#define OPENING "# >>> claude-safe managed block >>>"
#define CLOSING "# <<< claude-safe managed block <<<"
#define NOTE \
	"# Written by sync-aiignore from deny-paths.conf. Edits here are lost."
/* An .aiexclude without a pattern hides everything. */
#define PLACEHOLDER "/.claude-safe-placeholder"

/* The file without its blocks. */
struct outline {
	struct strings above, below; /* lines, with their endings */
	struct strings patterns;     /* of the lines above */
	bool has_block;
};

static size_t
line_length(const char *text)
{
	size_t length = strcspn(text, "\r\n");

	length += text[length] == '\r';
	return length + (text[length] == '\n');
}

static void
add_line(struct outline *outline, const char *raw, char *line)
{
	strings_add(
	    outline->has_block ? &outline->below : &outline->above, raw);
	while (ends_with(line, "/"))
		line[strlen(line) - 1] = '\0';
	if (!outline->has_block && strchr("#!", *line) == NULL)
		strings_add(&outline->patterns, line);
}

/* Returns the number of a line whose marker has no partner, or 0. */
static unsigned
read_outline(struct outline *outline, const char *text)
{
	unsigned opened = 0;

	for (unsigned number = 1; *text != '\0'; number++) {
		AUTO_FREE char *raw = xstrndup(text, line_length(text));
		AUTO_FREE char *copy = xstrdup(raw);
		char *line = trim(copy);

		text += strlen(raw);
		if (equal(line, OPENING) ||
		    equal(line, "# >>> safe-assistant managed block >>>")) {
			if (opened != 0)
				return opened;
			opened = number;
			outline->has_block = true;
		} else if (equal(line, CLOSING) ||
		    equal(line, "# <<< safe-assistant managed block <<<")) {
			if (opened == 0)
				return number;
			opened = 0;
		} else if (opened == 0)
			add_line(outline, raw, line);
	}
	return opened;
}

static char *
ignore_line(const struct rule *rule)
{
	/*
	 * Our ./x is git's /x, and git drops a final blank unless it is
	 * escaped.
	 */
	const char *text =
	    rule->text + rule->exception + (rule->anchor == AT_PROJECT);
	const bool blank = ends_with(text, " ") && !ends_with(text, "\\ ");

	return format("%s%.*s%s", rule->exception ? "!" : "",
	    (int)(strlen(text) - blank), text, blank ? "\\ " : "");
}

static char *
make_block(const struct policy *policy, const struct strings *above,
    bool exceptions, const char *newline)
{
	AUTO_FREE const struct rule **rules = merge_lists(policy, above);
	AUTO_STRINGS struct strings lines = { 0 };

	for (size_t i = 0; rules[i] != NULL; i++)
		if (rule_is_relative(rules[i]) &&
		    (exceptions || !rules[i]->exception))
			strings_take(&lines, ignore_line(rules[i]));
	drop_repeats(&lines);
	if (lines.count == 0 && !exceptions)
		strings_add(&lines, PLACEHOLDER);
	strings_add(&lines, CLOSING);

	AUTO_FREE char *body = strings_join(&lines, newline);

	return words_join(WORDS(OPENING, NOTE, body, ""), newline);
}

static const char *
newline_of(const char *text)
{
	text += strcspn(text, "\r\n");
	if (*text != '\r')
		return "\n";
	return text[1] == '\n' ? "\r\n" : "\r";
}

/* A new block goes first, where its exceptions cancel none of the user's. */
static char *
assemble(const struct outline *outline, const char *bom, const char *block)
{
	AUTO_FREE char *above = strings_join(&outline->above, "");
	AUTO_FREE char *below = strings_join(&outline->below, "");

	return outline->has_block
	    ? words_join(WORDS(bom, above, block, below), "")
	    : words_join(WORDS(bom, block, above), "");
}

char *
ignore_block_update(const char *text, const struct policy *policy,
    bool exceptions, unsigned *line)
{
	const char *bom = after(text, BOM) != NULL ? BOM : "";
	struct outline outline = { 0 };
	char *result = NULL;

	if ((*line = read_outline(&outline, text + strlen(bom))) == 0) {
		if (!outline.has_block)
			strings_free(&outline.patterns);

		AUTO_FREE char *block = make_block(
		    policy, &outline.patterns, exceptions, newline_of(text));

		result = assemble(&outline, bom, block);
	}
	strings_free(&outline.above);
	strings_free(&outline.below);
	strings_free(&outline.patterns);
	return result;
}
