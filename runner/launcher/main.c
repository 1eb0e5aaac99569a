/*
 * claude-safe, the launcher. It runs as you. It makes a plan, starts the
 * session helper, and forks the monitor.
 */
#include <unistd.h>

#include "base/command.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/status.h"
#include "checks/bash_sandbox.h"
#include "checks/checks.h"
#include "checks/policy.h"
#include "policy/profiles.h"
#include "policy/project_options.h"
#include "runner/launcher/describe.h"
#include "runner/launcher/launch.h"
#include "runner/launcher/make_plan.h"
#include "runner/launcher/move_in.h"
#include "runner/launcher/project.h"
#include "runner/launcher/sandbox.h"
#include "runner/launcher/set_up.h"
#include "runner/plan/claude/arguments.h"
#include "runner/plan/claude/policy.h"
#include "runner/plan/claude/program.h"
#include "runner/plan/limits.h"
#include "runner/plan/variables.h"

/* The project whose kept options this launch has read, and who read them. */
static char *kept_for;
static pid_t launcher;

/* You did not type them, so you may not know where a failure comes from. */
static void
name_kept_options(void)
{
	if (getpid() != launcher)
		return;

	AUTO_FREE char *path = project_options_path(kept_for);
	AUTO_FREE char *shown = project_options_shown(kept_for);

	if (*shown != '\0')
		say("this launch had the options kept in %s: %s; to drop one, run claude-safe-allow --remove with it",
		    path, shown);
}

static bool
only_prints(const struct options *options)
{
	return options->help || options->version || options->list_profiles;
}

static void
read_words(struct options *options, char **argv)
{
	AUTO_FREE char *error =
	    options_from_words(options, (const char *const *)argv + 1);

	if (error != NULL)
		die("%s; see claude-safe --help", error);
}

static void
read_options_file(struct options *options, char *path)
{
	AUTO_FREE char *file = path;
	AUTO_FREE char *error = options_from_file(options, file);

	if (error != NULL)
		die("%s", error);
}

static void
read_files(struct options *options, const struct options *typed)
{
	AUTO_FREE char *project = typed->no_project ? NULL : project_here(NULL);

	read_options_file(options, options_path());
	if (project != NULL) {
		read_options_file(options, project_options_path(project));
		kept_for = xstrdup(project);
		launcher = getpid();
		at_failure(name_kept_options);
	}
	strings_add_all(&options->profiles, strings_words(&typed->profiles));

	AUTO_FREE char *error = profiles_apply(options);

	if (error != NULL)
		die("%s", error);
}

/*
 * The command line is read twice: first for the profiles that it names, and
 * again after the files, so that it overrules them.
 */
static void
read_options(struct options *options, char **argv)
{
	struct options typed = { 0 };

	read_words(&typed, argv);
	if (!only_prints(&typed))
		read_files(options, &typed);
	options_free(&typed);
	read_words(options, argv);
	if (options->no_account && options->no_confine &&
	    !options->current_user)
		die("--no-account with --no-confine leaves no wall; if you mean that, use --current-user");
	if (options->current_user && options->check_profile)
		die("--current-user has no sandbox to check");
	if (options->env != NULL &&
	    (options->no_account || options->no_confine ||
		options->current_user))
		die("--env %s needs both the account and the view",
		    options->env);
	options->dry_run |= options->print_profile;
}

static int
run_as_you(const struct options *options)
{
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_STRINGS struct strings environment = { 0 };
	AUTO_FREE char *claude = program_choose(options, &argv);

	for (char **variable = environ; *variable != NULL; variable++) {
		AUTO_FREE char *name = variable_name(*variable);

		if (!variable_is_agent(name))
			strings_add(&environment, *variable);
	}
	if (options->dry_run) {
		print("account   %s", you()->name);
		print("confined  no");
		print("command   %s", argv.items[0]);
		return finish(0);
	}
	if (!options->bash && bash_sandbox_can_run())
		add_bash_sandbox(&argv);
	say("as %s, with no walls", you()->name);
	execve(argv.items[0], argv.items,
	    (char *const *)strings_words(&environment));
	die_errno("%s", argv.items[0]);
}

static int
check_sandbox(struct plan *plan)
{
	if (launch(plan) != 0)
		die("the sandbox does not start; see claude-safe --debug-launch --check-profile");
	print("the sandbox starts");
	return finish(0);
}

static int
describe(const struct plan *plan)
{
	if (plan->options.print_profile)
		sandbox_describe(&plan->request);
	else
		plan_describe(plan);
	limits_describe(&plan->request);
	return finish(0);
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
	else if (options->list_profiles)
		profiles_print();
	if (only_prints(options))
		return finish(0);

	arguments_check_order(options);
	plan.walls = walls_of(options);
	if (plan.walls.account && !options->dry_run)
		offer_set_up(argv);
	if (!options->skip_checks)
		checks_at_launch(&plan.walls, options->strict);
	if (options->current_user)
		return run_as_you(options);
	plan_limits(&plan);
	project_choose(&plan);
	plan_launch(&plan);
	if (options->dry_run)
		return describe(&plan);
	checks_once(&plan.walls);
	move_in_choose(&plan);
	return options->check_profile ? check_sandbox(&plan) : launch(&plan);
}
