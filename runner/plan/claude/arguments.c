#include <string.h>
#include <unistd.h>

#include "base/say.h"
#include "runner/plan/claude/arguments.h"
#include "runner/plan/variables.h"

/* What follows a subcommand is its own, such as --env after `mcp add'. */
static const char *const subcommands[] = { "accept-program", "agents", "attach",
	"auth", "auto-mode", "daemon", "doctor", "gateway", "import", "install",
	"kill", "logs", "mcp", "plugin", "plugins", "purge", "respawn", "rm",
	"sandbox", "setup-token", "stop", "ultrareview", "update", "upgrade",
	NULL };

/*
 * These need no value. Any other option is taken to need one, which may look
 * like an option, so that one that is new to us breaks nothing.
 */
static const char *const switches[] = { "-[cdhprvw]", "-[cp][cpr]", "--*=*",
	"--*dangerously-skip-permissions", "--bare", "--brief", "--chrome",
	"--continue", "--debug", "--disable-slash-commands", "--fork-session",
	"--from-pr", "--ide", "--include-*", "--no-*", "--print",
	"--remote-control", "--replay-user-messages", "--restricted",
	"--resume", "--safe-mode", "--strict-mcp-config", "--tmux", "--verbose",
	"--worktree", NULL };

/* The first option at or after `word', or NULL. */
static const char *const *
option_from(const char *const *word)
{
	for (; *word != NULL; word++) {
		if (equal(*word, "--") || words_have(subcommands, *word))
			return NULL;
		if (**word == '-')
			return word;
	}
	return NULL;
}

static const char *const *
first_option(const struct options *options)
{
	return options->bash ? NULL
			     : option_from(strings_words(&options->arguments));
}

static const char *const *
next_option(const char *const *word)
{
	return option_from(
	    word + (word[1] == NULL || words_match(switches, *word) ? 1 : 2));
}

static bool
is_one_of(const char *const *names, const char *word)
{
	AUTO_FREE char *name = variable_name(word);

	return words_have(names, name);
}

bool
arguments_have(const struct options *options, const char *const *names)
{
	for (const char *const *word = first_option(options); word != NULL;
	     word = next_option(word))
		if (is_one_of(names, *word))
			return true;
	return false;
}

void
arguments_values(const struct options *options, const char *const *names,
    struct strings *values)
{
	for (const char *const *word = first_option(options); word != NULL;
	     word = next_option(word)) {
		const char *joined = strchr(*word, '=');

		if (!is_one_of(names, *word))
			continue;
		if (joined != NULL)
			strings_add(values, joined + 1);
		else
			for (size_t i = 1; word[i] != NULL && *word[i] != '-';
			     i++)
				strings_add(values, word[i]);
	}
}

bool
arguments_interactive(const struct options *options)
{
	const struct strings *words = &options->arguments;

	return !options->bash && !options->check_profile &&
	    isatty(STDOUT_FILENO) &&
	    (words->count == 0 || !words_have(subcommands, *words->items)) &&
	    !arguments_have(options, WORDS("-p", "--print", "-pc", "-cp"));
}

size_t
arguments_ours(const struct options *options)
{
	const size_t count = options->words.count - options->arguments.count;

	return count > 0 && equal(options->words.items[count - 1], "--")
	    ? count - 1
	    : count;
}

void
arguments_check_order(const struct options *options)
{
	/* After "--" you have said whose words they are. */
	if (arguments_ours(options) + options->arguments.count <
	    options->words.count)
		return;
	for (const char *const *word = first_option(options); word != NULL;
	     word = next_option(word)) {
		AUTO_FREE char *name = variable_name(*word);

		if (equal(name, "--folder"))
			die("--folder is an option of claude-safe-allow; here, use --allow or --ro-allow");
		if (after(name, "--") != NULL && option_exists(name + 2) &&
		    !words_have(WORDS("--help", "--version", "--ide"), name))
			die("%s is an option of claude-safe, and those come first: put it before %s",
			    name, options->arguments.items[0]);
	}
}
