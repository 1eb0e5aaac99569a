#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/commands/diff.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/user.h"

/* The content may be a secret, so it is written to the private state folder. */
static char *
put_down(const struct content *content)
{
	char *path = path_join(you()->state, "diff.XXXXXX");
	AUTO_CLOSE int fd = mkstemp(path);

	if (fd == -1 || write_all(fd, content->data, content->length) == -1)
		die_errno("%s", path);
	return path;
}

static char *
label(const char *name, const struct content *content)
{
	AUTO_FREE char *shown = escape(name);

	return format("%s%s", shown,
	    content->kind == CONTENT_NONE	   ? " (absent)"
		: content->kind == CONTENT_PROGRAM ? " (executable)"
		: content->kind == CONTENT_LINK	   ? " (link)"
						   : "");
}

/* Tabs stay, since they cannot hide anything. */
static char *
escape_line(const char *line, size_t length)
{
	AUTO_STRINGS struct strings parts = { 0 };

	for (size_t at = 0; at < length; at++) {
		const size_t plain = strcspn(line + at, "\t\n");
		AUTO_FREE char *part = xstrndup(line + at, plain);

		strings_take(&parts, escape(part));
		if ((at += plain) < length)
			strings_add(&parts, line[at] == '\t' ? "\t" : "\\x00");
	}
	return strings_join(&parts, "");
}

static void
add_lines(const char *text, size_t length, struct strings *lines)
{
	for (const char *end = text + length; text < end;) {
		const char *next = memchr(text, '\n', (size_t)(end - text));

		if (next == NULL)
			next = end;
		strings_take(lines, escape_line(text, (size_t)(next - text)));
		text = next + 1;
	}
}

void
diff_lines(const char *name, const struct content *before,
    const struct content *after, struct strings *lines)
{
	AUTO_FREE char *old_file = put_down(before);
	AUTO_FREE char *new_file = put_down(after);
	AUTO_FREE char *old_label = label(name, before);
	AUTO_FREE char *new_label = label(name, after);
	AUTO_FREE char *text = NULL;
	size_t length;
	const int status = capture(WORDS("diff", "-a", "-u", "-L", old_label,
				       "-L", new_label, old_file, new_file),
	    &(struct run_options){
		.environment = WORDS(NULL), .no_input = true },
	    &text, &length);

	unlink(old_file);
	unlink(new_file);
	if (status > 1 || (status == 1 && length == 0))
		die("diff failed on %s", name);
	add_lines(text, length, lines);
	/* If the bytes are equal, the labels still show a change of kind. */
	if (status == 0) {
		strings_addf(lines, "--- %s", old_label);
		strings_addf(lines, "+++ %s", new_label);
	}
}
