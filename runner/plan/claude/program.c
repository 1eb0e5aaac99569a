#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "checks/programs.h"
#include "runner/plan/claude/program.h"
#include "runner/plan/expose.h"
#include "runner/plan/toolchains/installs.h"

#define OWN_BIN ".claude-safe/bin"

/*
 * VS Code starts a process wrapper with its own Claude as the first one or two
 * arguments. This returns how many there are.
 */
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

	if (options->check_profile) {
		strings_add_all(argv, WORDS("/bin/sh", "-c", ":"));
		return claude;
	}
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

/*
 * Returns what has to be exposed for Claude to run: its package, or just
 * itself.
 */
static char *
installation(const char *claude)
{
	for (const char *const *top = WORDS(
		 "/node_modules/@anthropic-ai/claude-code/", "/.claude/local/");
	     *top != NULL; top++) {
		const char *within = strstr(claude, *top);

		if (within != NULL)
			return xstrndup(claude,
			    (size_t)(within - claude) + strlen(*top) - 1);
	}
	return xstrdup(claude);
}

/* Your PATH may lack Claude, or have claude-safe under that name. */
static void
put_on_path(struct plan *plan)
{
	const char *path = request_getenv(&plan->request, "PATH");
	AUTO_FREE char *first = find_program("claude", path);
	AUTO_FREE char *real = first != NULL ? path_resolve(first) : NULL;

	if (first != NULL && plan_shows(plan, first) &&
	    (equal(first, plan->claude) || equal(real, plan->claude)))
		return;

	AUTO_FREE char *folder = plan_home_path(plan, OWN_BIN);
	AUTO_FREE char *longer = format("%s:%s", folder, path);

	plan_home_step(plan, STORE_LINK, OWN_BIN "/claude", plan->claude);
	request_setenv(&plan->request, "PATH", longer);
}

/* Claude is about to be exposed, so no link in a project may have chosen it. */
static void
refuse_planted(const struct plan *plan)
{
	AUTO_STRINGS struct strings folders = { 0 };

	strings_split(&folders, env("PATH"), ":");
	for (size_t i = 0; i < folders.count; i++) {
		AUTO_FREE char *found =
		    find_program("claude", folders.items[i]);
		AUTO_TRAIL struct trail trail = { 0 };

		if (found != NULL && trail_follow(&trail, plan, found) &&
		    trail.strayed && equal(trail.real, plan->claude))
			die("%s is a project's link to %s; remove it", found,
			    trail.real);
	}
}

void
plan_program(struct plan *plan)
{
	plan->claude = program_choose(&plan->options, &plan->request.argv);
	if (plan->claude == NULL)
		return;

	AUTO_FREE char *shown = installation(plan->claude);

	refuse_planted(plan);
	/* An editor's PATH may lack the manager that a shim depends on. */
	install_expose(plan, plan->claude, false);
	plan_show(plan, shown);
	put_on_path(plan);
}
