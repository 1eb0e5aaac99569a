/* claude-safe: the launcher. It runs as you. */
#include <string.h>
#include <unistd.h>

#include "base/command.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/environment.h"
#include "runner/launch.h"
#include "runner/limits.h"
#include "runner/program.h"
#include "runner/project.h"
#include "runner/status.h"

static void
read_options(struct options *options, char **argv)
{
	AUTO_FREE char *path = options_path();
	AUTO_FREE char *bad_file = options_from_file(options, path);
	AUTO_FREE char *bad_word =
	    options_from_words(options, (const char *const *)argv + 1);

	if (bad_word != NULL)
		die("%s; see claude-safe --help", bad_word);
	if (bad_file != NULL && !options->help && !options->version)
		die("%s", bad_file);
	if (options->no_account && options->no_confine &&
	    !options->current_user)
		die("--no-account with --no-confine leaves no wall; if you mean that, use --current-user");
}

static int
run_as_you(const struct options *options)
{
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_STRINGS struct strings environment = { 0 };
	AUTO_FREE char *claude = program_choose(options, &argv);

	for (char **variable = environ; *variable != NULL; variable++) {
		AUTO_FREE char *name =
		    xstrndup(*variable, strcspn(*variable, "="));

		if (!variable_is_agent(name))
			strings_add(&environment, *variable);
	}
	if (options->dry_run) {
		print("account   %s", you()->name);
		print("confined  no");
		print("command   %s", argv.items[0]);
		return finish(0);
	}
	say("as %s, with no walls", you()->name);
	execve(argv.items[0], argv.items,
	    (char *const *)strings_words(&environment));
	die_errno("%s", argv.items[0]);
}

int
main(int argc, char **argv)
{
	static struct plan plan;
	const struct options *options = &plan.options;

	say_as("claude-safe", OUR_FAILURE);
	if (argc < 1)
		die("no arguments");
	become_you();
	read_options(&plan.options, argv);
	if (options->help)
		options_print_help();
	else if (options->version)
		print("claude-safe %s", PACKAGE_VERSION);
	if (options->help || options->version)
		return finish(0);

	plan.walls.account = !options->current_user && !options->no_account;
	plan.walls.confinement = !options->current_user && !options->no_confine;
	if (!options->skip_checks)
		checks_at_launch(&plan.walls, options->strict);
	if (options->current_user)
		return run_as_you(options);
	plan_limits(&plan);
	project_choose(&plan);
	plan_launch(&plan);
	if (!options->dry_run)
		return launch(&plan);
	plan_describe(&plan);
	return finish(0);
}
