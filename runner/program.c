#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "checks/programs.h"
#include "runner/plan.h"
#include "runner/program.h"

/* As VS Code's process wrapper we are given its own Claude first. */
static size_t
wrapped_words(const struct strings *arguments)
{
	if (arguments->count > 0 &&
	    words_match(
		WORDS("/*/native-binary/claude", "/*/native-binaries/*/claude"),
		arguments->items[0]))
		return 1;
	if (arguments->count > 1 &&
	    equal(path_name(arguments->items[0]), "node") &&
	    words_match(WORDS("/*/cli.js"), arguments->items[1]))
		return 2;
	return 0;
}

char *
program_choose(const struct options *options, struct strings *argv)
{
	const char *const *arguments = strings_words(&options->arguments);
	const size_t skipped =
	    options->bash ? 0 : wrapped_words(&options->arguments);
	char *claude = skipped == 1 && access(arguments[0], X_OK) == 0
	    ? realpath(arguments[0], NULL)
	    : find_claude();

	if (options->bash) {
		strings_take(argv, system_program("bash"));
		if (argv->items[0] == NULL)
			die("--bash needs bash; install it");
		if (options->bash_command != NULL)
			strings_add_all(
			    argv, WORDS("-c", options->bash_command, "bash"));
	} else if (claude == NULL)
		die("Claude Code is not on your PATH; claude-safe-install offers to install it");
	else
		strings_add(argv, claude);
	strings_add_all(argv, arguments + skipped);
	return claude;
}

void
plan_program(struct plan *plan)
{
	plan->claude = program_choose(&plan->options, &plan->request.argv);
	if (plan->claude == NULL)
		return;

	static const char package[] =
	    "/node_modules/@anthropic-ai/claude-code/";
	const char *within = strstr(plan->claude, package);
	AUTO_FREE char *shown = xstrndup(plan->claude,
	    within != NULL
		? (size_t)(within - plan->claude) + strlen(package) - 1
		: strlen(plan->claude));

	plan_show(plan, shown);
}
