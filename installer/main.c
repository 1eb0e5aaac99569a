/* claude-safe-install: goes down the table of steps. */
#include <stdlib.h>

#include "access/grants/revoke.h"
#include "base/command.h"
#include "base/say.h"
#include "base/setup.h"
#include "base/user.h"
#include "checks/checks.h"
#include "installer/first_session.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

static const char help[] =
    "usage: claude-safe-install [--yes] [--dry-run] [--environments]\n"
    "\n"
    "Sets up the account that Claude Code runs as. Start it as yourself: it\n"
    "shows its plan, asks, and calls sudo. It is safe to run again.\n"
    "\n"
    "  --yes           ask nothing: accept every step, and leave the login for later\n"
    "  --dry-run       show the plan and change nothing\n"
    "  --environments  only add what claude-safe-env needs\n";

static void
install(struct plan *plan, bool yes)
{
	if (upgrade_is_due() && !check_no_session(NULL))
		exit(1);
	if (!yes)
		plan_confirm(plan);
	require_root();
	journal_begin("install");
	if (find_runner() == NULL)
		journal_set_current(true);
	plan_carry_out(plan);
	journal_finish();
}

/* An unfinished install stays marked as one. */
static int
add_environments(struct plan *plan, bool yes, bool dry_run)
{
	const struct step *step = ON_LINUX(&step_environments);

	if (step == NULL)
		die("environments need Linux");
	plan_make_one(plan, step);
	if (plan->count == 0)
		print("Environments are set up already.");
	if (plan->count == 0 || dry_run)
		return 0;
	if (!yes)
		plan_confirm(plan);
	require_root();
	plan_carry_out(plan);
	journal_save();
	return 0;
}

int
main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "yes", no_argument, NULL, 'y' },
		{ "dry-run", no_argument, NULL, 'n' },
		{ "environments", no_argument, NULL, 'e' },
		COMMON_OPTIONS,
	};
	static struct plan plan;
	bool yes = false, dry_run = false, environments = false;
	int letter;

	say_as("claude-safe-install", 1);
	while ((letter = next_option(argc, argv, options, help)) != -1) {
		yes |= letter == 'y';
		dry_run |= letter == 'n';
		environments |= letter == 'e';
	}
	if (optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	setup_begin();
	if (environments)
		return finish(add_environments(&plan, yes, dry_run));
	plan_make(&plan, INSTALL);
	if (plan.count == 0 && setup_unfinished() == NULL)
		print("Everything is set up already.");
	else if (!dry_run)
		install(&plan, yes);
	if (dry_run)
		return finish(0);
	checks_at_install();
	/* The login comes last, so that Ctrl-C there leaves nothing undone. */
	prove_session();
	offer_login(yes);
	return finish(0);
}
