/* claude-safe-allow, which opens a wall for one project. It runs as you. */
#include <stdlib.h>
#include <string.h>

#include "base/command.h"
#include "base/escape.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/project_options.h"
#include "policy/sessions.h"
#include "runner/commands/widen.h"
#include "runner/launcher/project.h"

static const char help[] =
    "usage: claude-safe-allow [--save | --remove] HOST... | OPTION...\n"
    "       claude-safe-allow [--list]\n"
    "Open something to this project's running sessions, with no restart.\n"
    "With no argument, ask about each host that was refused.\n\n"
    "  HOST            allow HOST[:PORT] or *.DOMAIN[:PORT]\n"
    "  --forward PORT  let the session reach a server of yours\n"
    "  --publish PORT  let this machine reach a server in the session\n"
    "  --folder PATH   read and write this folder too\n"
    "  --read-only     only read the folder\n"
    "  --fetch         let git fetch from your remotes, with your login\n"
    "  --push          and push to branches other than the default one\n"
    "  --sign          sign the session's commits with your key\n"
    "  --paste         let Ctrl+V give Claude the clipboard's image\n"
    "  --save          also keep it, or any option of claude-safe, for this project\n"
    "  --remove        stop keeping it\n"
    "  --list          what is kept for this project\n";

struct command {
	bool save, remove, list, read_only;
	struct strings pairs; /* a launcher's option, and its value or "" */
};

static bool *
own_flag(struct command *command, const char *name)
{
	if (equal(name, "help"))
		fputs(help, stdout);
	if (equal(name, "version"))
		print("%s %s", program_name(), PACKAGE_VERSION);
	if (equal(name, "help") || equal(name, "version"))
		exit(finish(0));
	return equal(name, "save")     ? &command->save
	    : equal(name, "remove")    ? &command->remove
	    : equal(name, "list")      ? &command->list
	    : equal(name, "read-only") ? &command->read_only
				       : NULL;
}

/* Takes one option, and returns the words after it. */
static char **
read_option(struct command *command, char **words)
{
	const char *word = *words++ + 2, *value = strchr(word, '=');
	AUTO_FREE char *name = xstrndup(word, strcspn(word, "="));
	bool *flag = own_flag(command, word);

	if (flag != NULL) {
		*flag = true;
		return words;
	}
	if (!equal(name, "folder") && !option_exists(name))
		usage_error("unknown option --%s", name);
	if (value != NULL)
		value++;
	else if ((equal(name, "folder") || option_takes_value(name)) &&
	    *words != NULL && after(*words, "--") == NULL)
		value = *words++;
	strings_add_all(
	    &command->pairs, WORDS(name, value != NULL ? value : ""));
	return words;
}

/* getopt_long(3) cannot do this, since every option of the launcher counts. */
static void
read_words(struct command *command, char **words)
{
	struct strings *pairs = &command->pairs;
	bool has_folder = false;

	while (*words != NULL)
		if (after(*words, "--") != NULL)
			words = read_option(command, words);
		else if (**words == '-' || **words == '\0')
			usage_error("unknown option %s", *words);
		else
			strings_add_all(
			    pairs, WORDS("network-allow", *words++));
	for (size_t i = 0; i < pairs->count; i += 2) {
		if (!equal(pairs->items[i], "folder"))
			continue;
		if (*pairs->items[i + 1] == '\0')
			usage_error("--folder needs a PATH");
		strings_put(pairs, i,
		    xstrdup(command->read_only ? "ro-allow" : "allow"));
		has_folder = true;
	}
	if (command->read_only && !has_folder)
		usage_error("--read-only goes with --folder");
	if (command->save + command->remove + command->list > 1 ||
	    (command->list && pairs->count > 0))
		usage_error("--save, --remove and --list do not go together");
	if (command->remove && pairs->count == 0)
		usage_error("--remove needs a host or an option");
}

static bool
list(const char *project)
{
	AUTO_STRINGS struct strings pairs = { 0 };

	project_options_list(project, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2) {
		const char *value = pairs.items[i + 1];
		AUTO_FREE char *quoted = shell_quote(value);

		print("--%s%s%s", pairs.items[i], *value != '\0' ? " " : "",
		    *value != '\0' ? quoted : "");
	}
	if (pairs.count == 0)
		say("nothing is kept for %s", project);
	return true;
}

static bool
is_kept(const char *project, const char *name, const char *value)
{
	AUTO_STRINGS struct strings pairs = { 0 };

	project_options_list(project, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2)
		if (equal(pairs.items[i], name) &&
		    equal(pairs.items[i + 1], value))
			return true;
	return false;
}

static bool
remove_all(const char *project, const struct strings *pairs)
{
	bool done = true;

	for (size_t i = 0; i < pairs->count; i += 2) {
		const char *name = pairs->items[i],
			   *typed = pairs->items[i + 1];
		AUTO_FREE char *tidied = widen_tidy(name, typed);

		if (option_is_list(name) && *typed == '\0')
			usage_error("--%s needs the value to remove", name);
		done &= narrow(project, name,
		    is_kept(project, name, typed) ? typed : tidied);
	}
	return done;
}

/* The rule holds, but programs do not ask the proxy for these names. */
static void
advise_forward(const char *name, const char *value)
{
	if (equal(name, "network-allow") &&
	    words_match(WORDS("localhost:*", "127.0.0.1:*"), value))
		say("a session has a localhost of its own; to reach your server from there, use --forward %s",
		    strchr(value, ':') + 1);
}

/* Nothing is opened unless all of it passes the checks. */
static bool
open_all(const char *project, struct strings *pairs, bool save)
{
	bool done = true;

	widen_check(pairs);
	for (size_t i = 0; i < pairs->count; i += 2) {
		done &=
		    widen(project, pairs->items[i], pairs->items[i + 1], save);
		advise_forward(pairs->items[i], pairs->items[i + 1]);
	}
	return done;
}

static bool
ask_about(const char *project, const struct strings *refusals, bool save)
{
	bool done = true;

	for (size_t i = 0; i < refusals->count; i += 2) {
		const char *rule = refusals->items[i + 1];
		const int letter = ask_letter(save
			? "Allow %s in this project from now on? [y]es, [N]o, [q]uit"
			: "Allow %s? [y]es, yes and [s]ave, [N]o, [q]uit",
		    rule);

		if (letter == 'q' || letter == EOF)
			break;
		if (letter != 'y' && letter != 's')
			continue;

		AUTO_STRINGS struct strings pair = { 0 };

		strings_add_all(&pair, WORDS("network-allow", rule));
		done &= open_all(project, &pair, save || letter == 's');
	}
	return done;
}

/* With no session to open a host to, a yes can only mean keeping it. */
static bool
go_through_refusals(const char *project, bool save)
{
	AUTO_STRINGS struct strings refusals = { 0 }, sessions = { 0 };

	sessions_of(project, &sessions);
	save |= sessions.count == 0;
	recall_refusals(project, &refusals);
	for (size_t i = 0; i < refusals.count; i += 2) {
		AUTO_FREE char *rule = shell_quote(refusals.items[i + 1]);

		print("refused %s; to allow it: claude-safe-allow %s%s",
		    refusals.items[i], save ? "--save " : "", rule);
	}
	if (refusals.count == 0)
		say("no host is being refused in %s", project);
	return finish(0) == 0 &&
	    (!can_ask() || ask_about(project, &refusals, save));
}

int
main(int argc, char **argv)
{
	static struct command command;
	bool done;

	say_as("claude-safe-allow", 1);
	if (argc < 1)
		die("no arguments");
	read_words(&command, argv + 1);
	if (env("CLAUDE_SAFE") != NULL)
		die("this works only outside a session; ask the user to run it in another terminal");
	become_you();

	AUTO_FREE char *project = project_here(NULL);

	if (command.list)
		done = list(project);
	else if (command.remove)
		done = remove_all(project, &command.pairs);
	else if (command.pairs.count > 0)
		done = open_all(project, &command.pairs, command.save);
	else
		done = go_through_refusals(project, command.save);
	return finish(done ? 0 : 1);
}
