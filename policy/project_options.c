#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "policy/lines.h"
#include "policy/options.h"
#include "policy/project_options.h"

#define LOCK "project-options"

char *
project_options_folder(void)
{
	return path_join(you()->config, "projects");
}

char *
project_options_path(const char *project)
{
	AUTO_FREE char *folder = project_options_folder();
	const char *name = path_name(project);

	return format("%s/%.*s-%016" PRIx64, folder, is_ascii(name) ? 100 : 0,
	    name, hash_text(project));
}

/* A file with a mistake is refused, as it is at a launch. */
static char *
load(const char *project)
{
	AUTO_FREE char *path = project_options_path(project);
	AUTO_FREE char *shown = escape(project);
	struct options trial = { 0 };
	AUTO_FREE char *error = options_from_file(&trial, path);
	char *text = read_file(path, LINES_MAX_FILE, NULL);

	options_free(&trial);
	if (error != NULL)
		die("%s", error);
	if (text == NULL && errno != ENOENT)
		die_errno("%s", path);
	return text != NULL
	    ? text
	    : format("# Options for sessions in %.4000s\n", shown);
}

/* The file may be a link into your dotfiles, and stays one. */
static void
save(const char *project, const char *text)
{
	AUTO_FREE char *named = project_options_path(project);
	AUTO_FREE char *path = path_resolve(named);
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int folder = make_folders(parent, 0700) == 0
	    ? open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
	    : -1;

	if (strlen(text) > LINES_MAX_FILE)
		die("%s would be larger than 1 MiB", path);
	if (folder == -1 ||
	    replace_file(folder, path_name(path), text, strlen(text), 0600) ==
		-1)
		die_errno("cannot save %s", path);
}

void
project_options_list(const char *project, struct strings *pairs)
{
	AUTO_FREE char *text = load(project);
	struct lines lines = { .rest = text, .left = strlen(text) };

	for (char *line, *value; (line = lines_next(&lines)) != NULL;) {
		strings_add(pairs, option_split(line, &value));
		strings_add(pairs, value != NULL ? value : "");
	}
}

/* If `limits' is given, undo's limits go there as lines, and are not shown. */
static char *
show(const char *path, struct strings *limits)
{
	AUTO_STRINGS struct strings words = { 0 };
	struct lines lines = { 0 };
	AUTO_FREE char *text = read_file(path, LINES_MAX_FILE, &lines.left);

	lines.rest = text;
	for (char *line, *value;
	     text != NULL && (line = lines_next(&lines)) != NULL;) {
		const char *name = option_split(line, &value);

		if (limits != NULL && value != NULL &&
		    after(name, "undo-max-") != NULL) {
			strings_addf(limits, "%s %s\n", name, value);
			continue;
		}
		strings_addf(&words, "--%s", name);
		if (value != NULL)
			strings_take(&words, shell_quote(value));
	}
	return strings_join(&words, " ");
}

char *
project_options_shown(const char *project)
{
	AUTO_FREE char *path = project_options_path(project);

	return show(path, NULL);
}

char *
project_options_forget(const char *project, bool dry)
{
	AUTO_FREE char *path = project_options_path(project);
	AUTO_FREE char *parent = project_options_folder();
	AUTO_STRINGS struct strings limits = { 0 };
	char *shown = show(path, &limits);
	AUTO_FREE char *text = strings_join(&limits, "");

	if (dry || !exists(path))
		return shown;

	AUTO_CLOSE int folder =
	    open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (*text == '\0' ? unlink(path) == -1
			  : replace_file(folder, path_name(path), text,
				strlen(text), 0600) == -1) {
		warning_errno("the options in %s stay", path);
		*shown = '\0';
	}
	/* A folder that holds another project's stays. */
	(void)rmdir(parent);
	return shown;
}

/* Whether the text's first option is this one. A NULL value matches any. */
static bool
says(const char *text, size_t length, const char *name, const char *value)
{
	struct lines lines = { .rest = text, .left = length };
	char *line = lines_next(&lines), *found;

	return line != NULL && equal(option_split(line, &found), name) &&
	    (value == NULL || equal(found != NULL ? found : "", value));
}

static char *
without(const char *text, const char *name, const char *value)
{
	AUTO_STRINGS struct strings kept = { 0 };

	for (size_t length; *text != '\0'; text += length) {
		length = strcspn(text, "\r\n");
		length += after(text + length, "\r\n") != NULL
		    ? 2
		    : text[length] != '\0';
		if (!says(text, length, name, value))
			strings_take(&kept, xstrndup(text, length));
	}
	return strings_join(&kept, "");
}

/* Tries each way of quoting, until the line reads back as it was meant. */
static char *
line_for(const char *name, const char *value)
{
	for (const char *const *quote = WORDS("", "\"", "'"); *quote != NULL;
	     quote++) {
		AUTO_FREE char *line = format("%s%s%s%s%s\n", name,
		    *value != '\0' ? " " : "", *quote, value, *quote);

		if (says(line, strlen(line), name, value))
			return xstrdup(line);
	}
	die("%s cannot be written in an options file; give --%s at each launch",
	    value, name);
}

void
project_options_add(const char *project, const char *name, const char *value)
{
	AUTO_CLOSE int lock = state_lock(LOCK);
	AUTO_FREE char *old = load(project);
	AUTO_FREE char *rest =
	    without(old, name, option_is_list(name) ? value : NULL);
	AUTO_FREE char *line = line_for(name, value);
	AUTO_FREE char *text = format("%s%s%s", rest,
	    *rest == '\0' || ends_with(rest, "\n") ? "" : "\n", line);

	save(project, text);
}

bool
project_options_remove(const char *project, const char *name, const char *value)
{
	AUTO_CLOSE int lock = state_lock(LOCK);
	AUTO_FREE char *old = load(project);
	AUTO_FREE char *text =
	    without(old, name, *value != '\0' ? value : NULL);

	if (equal(text, old))
		return false;
	save(project, text);
	return true;
}
