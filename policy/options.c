#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/lines.h"
#include "policy/options.h"

enum shape {
	FLAG,	/* a bool */
	TEXT,	/* a char *; the last one given counts */
	LIST,	/* a struct strings */
	PATHS,	/* the same; a file may hold no relative one */
	NUMBER, /* a uint64_t above 0 */
	SIZE,	/* the same, written with a unit */
};

struct option {
	const char *name;
	enum shape shape;
	size_t field;
	bool once; /* about one launch, so not for a file */
	const char *value;
	const char *help;
};

#define FIELD(name) offsetof(struct options, name)

/* clang-format off */
static const struct option table[] = {
	{ "bash", FLAG, FIELD(bash), true, "[COMMAND]",
	    "run a command, or a shell, in place of Claude" },
	{ "allow", PATHS, FIELD(allow), false, "PATH",
	    "read and write this too, for one session" },
	{ "ro-allow", PATHS, FIELD(ro_allow), false, "PATH",
	    "the same, but only read" },
	{ "profile", LIST, FIELD(profiles), false, "NAME",
	    "add the options of a profile" },
	{ "list-profiles", FLAG, FIELD(list_profiles), true, "",
	    "print each profile, and what it opens" },
	{ "env", TEXT, FIELD(env), false, "NAME",
	    "run in an environment: see claude-safe-env" },
	{ "pass-env", LIST, FIELD(pass_env), false, "NAME",
	    "let one more variable into the session" },
	{ "max-processes", NUMBER, FIELD(max_processes), false, "NUMBER",
	    "processes and threads in the session" },
	{ "max-memory", SIZE, FIELD(max_memory), false, "SIZE",
	    "memory for each process, such as 4G" },
	{ "max-open-files", NUMBER, FIELD(max_open_files), false, "NUMBER",
	    "open files for each process" },
	{ "no-undo", FLAG, FIELD(no_undo), false, "",
	    "do not save the project for claude-safe-undo" },
	{ "undo-max-file", SIZE, FIELD(undo_max_file), false, "SIZE",
	    "the largest file to save; usually 1G" },
	{ "undo-max-total", SIZE, FIELD(undo_max_total), false, "SIZE",
	    "the disk for a project's saves; usually 20G" },
	{ "undo-max-sessions", NUMBER, FIELD(undo_max_sessions), false, "NUMBER",
	    "the sessions to keep for a project; usually 50" },
	{ "inner-sandbox", FLAG, FIELD(inner_sandbox), false, "",
	    "leave room for Claude's own sandbox, and turn it on" },
	{ "network-allow", LIST, FIELD(network_allow), false, "HOST",
	    "allow HOST[:PORT] or *.DOMAIN[:PORT]" },
	{ "network-whitelist", LIST, FIELD(network_whitelist), false, "FILE",
	    "allow the hosts that its patterns match" },
	{ "network-unrestricted", FLAG, FIELD(network_unrestricted), false, "",
	    "no network wall; the API key is visible" },
	{ "publish", LIST, FIELD(publish), false, "PORT",
	    "let this machine reach a server in the session" },
	{ "forward", LIST, FIELD(forward), false, "PORT",
	    "let the session reach a server of yours" },
	{ "fetch", FLAG, FIELD(errands[ERRAND_FETCH]), false, "",
	    "let git fetch from your remotes, with your login" },
	{ "push", FLAG, FIELD(errands[ERRAND_PUSH]), false, "",
	    "and push to branches other than the default one" },
	{ "sign", FLAG, FIELD(errands[ERRAND_SIGN]), false, "",
	    "sign the session's commits with your key" },
	{ "paste", FLAG, FIELD(errands[ERRAND_PASTE]), false, "",
	    "let Ctrl+V give Claude the clipboard's image" },
	{ "ide", FLAG, FIELD(ide), false, "",
	    "link to your editor, which acts as you" },
	{ "no-project", FLAG, FIELD(no_project), true, "",
	    "a session with no project, as for logging in" },
	{ "no-account", FLAG, FIELD(no_account), false, "",
	    "confined, but as you; needs no set-up" },
	{ "no-confine", FLAG, FIELD(no_confine), false, "",
	    "the account alone: no view, no network wall" },
	{ "current-user", FLAG, FIELD(current_user), false, "",
	    "no walls; only the checks, and no agents" },
	{ "strict", FLAG, FIELD(strict), false, "",
	    "refuse to start on a warning" },
	{ "skip-checks", FLAG, FIELD(skip_checks), false, "",
	    "do not check the host" },
	{ "dry-run", FLAG, FIELD(dry_run), true, "",
	    "print the plan, and start nothing" },
	{ "print-profile", FLAG, FIELD(print_profile), true, "",
	    "print the sandbox, and start nothing" },
	{ "check-profile", FLAG, FIELD(check_profile), true, "",
	    "start the sandbox empty, to see that it works" },
	{ "debug-launch", FLAG, FIELD(debug_launch), false, "",
	    "tell each step of the launch" },
	{ "help", FLAG, FIELD(help), true, "", "this text; Claude's is -- --help" },
	{ "version", FLAG, FIELD(version), true, "", "claude-safe's; Claude's is -v" },
};
/* clang-format on */

static const struct option *
find(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT(table); i++)
		if (strlen(table[i].name) == length &&
		    strncmp(table[i].name, name, length) == 0)
			return &table[i];
	return NULL;
}

static void *
field(struct options *options, const struct option *option)
{
	return (char *)options + option->field;
}

static void
set_text(char **text, const char *value)
{
	free(*text);
	*text = xstrdup(value);
}

/* A size without a unit is refused: ulimit(1) counts KiB, and others bytes. */
static bool
parse_size(const char *text, uint64_t *size)
{
	static const char letters[] = "kmgt";
	const size_t length = strspn(text, "0123456789");
	const char *unit = text + length + strspn(text + length, " ");
	const char *letter = strchr(letters, tolower((unsigned char)*unit));
	AUTO_FREE char *digits = xstrndup(text, length);

	if (*unit == '\0' || letter == NULL ||
	    !words_match(WORDS("", "[bB]", "[iI]", "[iI][bB]"), unit + 1))
		return false;

	const unsigned shift = 10 * (unsigned)(letter - letters + 1);

	if (!parse_number(digits, (uint64_t)INT64_MAX >> shift, size))
		return false;
	*size <<= shift;
	return true;
}

static char *
set_number(uint64_t *number, const struct option *option, const char *value)
{
	const bool size = option->shape == SIZE;

	if ((size ? parse_size(value, number)
		  : parse_number(value, INT32_MAX, number)) &&
	    *number > 0)
		return NULL;
	return format("%s needs a whole number above 0%s, not %s", option->name,
	    size ? " and a unit, such as 4G or 1500M" : ", in digits only",
	    value);
}

static char *
set(struct options *options, const struct option *option, const char *value)
{
	if (option->shape == FLAG && value != NULL)
		return format("%s takes no value", option->name);
	if (option->shape == FLAG) {
		*(bool *)field(options, option) = true;
		return NULL;
	}
	if (value == NULL || *value == '\0')
		return format("%s needs a %s", option->name, option->value);
	if (option->shape == NUMBER || option->shape == SIZE)
		return set_number(field(options, option), option, value);
	if (option->shape == TEXT)
		set_text(field(options, option), value);
	else
		strings_add(field(options, option), value);
	return NULL;
}

char *
options_from_words(struct options *options, const char *const *words)
{
	strings_add_all(&options->words, words);
	for (const char *name;
	     *words != NULL && (name = after(*words, "--")) != NULL;) {
		const size_t length = strcspn(name, "=");
		const struct option *option = find(name, length);
		const char *value =
		    name[length] == '=' ? name + length + 1 : NULL;

		if (option == NULL) {
			words += *name == '\0';
			break;
		}
		words++;

		const bool bash = option->field == FIELD(bash);

		if (value == NULL && *words != NULL &&
		    (bash ? after(*words, "--") == NULL
			  : option->shape != FLAG))
			value = *words++;
		if (bash && value != NULL)
			set_text(&options->bash_command, value);

		AUTO_FREE char *error =
		    set(options, option, bash ? NULL : value);

		if (error != NULL)
			return format("--%s", error);
	}
	strings_add_all(&options->arguments, words);
	return NULL;
}

char *
option_split(char *line, char **text)
{
	char *name = line + (after(line, "--") != NULL ? 2 : 0);
	const size_t length = strcspn(name, " \t=");
	char *value = trim(name + length);

	for (size_t i = 0; i < length; i++)
		name[i] = (char)tolower((unsigned char)name[i]);
	if (*value == '=')
		value = trim(value + 1);
	*text = *value != '\0' ? unquote(value) : NULL;
	name[length] = '\0';
	return name;
}

bool
option_exists(const char *name)
{
	return find(name, strlen(name)) != NULL;
}

bool
option_takes_value(const char *name)
{
	const struct option *option = find(name, strlen(name));

	return option != NULL && option->shape != FLAG;
}

bool
option_is_list(const char *name)
{
	const struct option *option = find(name, strlen(name));

	return option != NULL &&
	    (option->shape == LIST || option->shape == PATHS);
}

char *
options_keep(struct options *options, const char *name, const char *value)
{
	const struct option *option = find(name, strlen(name));

	if (option == NULL)
		return format("unknown option %s", name);
	if (option->once)
		return format("%s belongs on the command line", option->name);
	/*
	 * A relative path would depend on the folder that a launch starts in.
	 */
	if (option->shape == PATHS && value != NULL && *value != '/' &&
	    path_in_home(value) == NULL)
		return format(
		    "%s needs a path that starts with / or ~/, not %s",
		    option->name, value);
	return set(options, option, value);
}

char *
options_from_text(
    struct options *options, const char *file, const char *text, size_t length)
{
	struct lines lines = { .rest = text, .left = length };

	for (char *line; (line = lines_next(&lines)) != NULL;) {
		char *value;
		const char *name = option_split(line, &value);
		AUTO_FREE char *error = options_keep(options, name, value);

		if (error != NULL)
			return format("%s:%u: %s", file, lines.number, error);
	}
	return lines.error != NULL
	    ? format("%s:%u: %s", file, lines.number, lines.error)
	    : NULL;
}

char *
options_path(void)
{
	return path_join(you()->config, "config");
}

char *
options_from_file(struct options *options, const char *path)
{
	size_t length;
	AUTO_FREE char *text = read_file(path, LINES_MAX_FILE, &length);

	if (text == NULL && errno != ENOENT)
		return format("%s: %s", path, strerror(errno));
	strings_add_once(&options->files, path);
	return text != NULL ? options_from_text(options, path, text, length)
			    : NULL;
}

char *
options_again(const struct options *old, struct options *fresh)
{
	char *error = NULL;

	for (size_t i = 0; i < old->files.count && error == NULL; i++)
		error = options_from_file(fresh, old->files.items[i]);
	return error != NULL
	    ? error
	    : options_from_words(fresh, strings_words(&old->words));
}

void
options_print_help(void)
{
	print("usage: claude-safe [OPTIONS] [--] [CLAUDE ARGUMENTS]");
	print("Run Claude Code with this project and nothing else.");
	print("%s", "");
	for (size_t i = 0; i < COUNT(table); i++) {
		AUTO_FREE char *usage =
		    format("--%s %s", table[i].name, table[i].value);

		print("  %-26s %s", usage, table[i].help);
	}
}

void
options_free(struct options *options)
{
	for (size_t i = 0; i < COUNT(table); i++) {
		if (table[i].shape == TEXT)
			free_pointer(field(options, &table[i]));
		if (table[i].shape == LIST || table[i].shape == PATHS)
			strings_free(field(options, &table[i]));
	}
	strings_free(&options->allow_patterns);
	strings_free(&options->ro_allow_patterns);
	free(options->bash_command);
	strings_free(&options->arguments);
	strings_free(&options->files);
	strings_free(&options->words);
	*options = (struct options){ 0 };
}
