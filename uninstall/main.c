/* claude-safe-uninstall: goes up the installer's table of steps. */
#include "access/grants/revoke.h"
#include "base/command.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"
#include "policy/sessions.h"

static const char help[] =
    "usage: claude-safe-uninstall [--yes] [--dry-run] [--keep-history]\n"
    "\n"
    "Takes back every grant and undoes claude-safe-install. Start it as\n"
    "yourself: it shows its plan, asks, and calls sudo.\n"
    "\n"
    "  --yes           answer yes to every question; this deletes the history,\n"
    "                  and what is saved for claude-safe-undo\n"
    "  --dry-run       show the plan and change nothing\n"
    "  --keep-history  move Claude's history to ~/claude-safe-history,\n"
    "                  and the saves to ~/claude-safe-saves\n";

struct choices {
	bool yes, dry_run, keep_history;
};

static struct choices
parse(int argc, char **argv)
{
	static const struct option options[] = {
		{ "yes", no_argument, NULL, 'y' },
		{ "dry-run", no_argument, NULL, 'n' },
		{ "keep-history", no_argument, NULL, 'k' },
		COMMON_OPTIONS,
	};
	struct choices choices = { 0 };
	int letter;

	while ((letter = next_option(argc, argv, options, help)) != -1) {
		choices.yes |= letter == 'y';
		choices.dry_run |= letter == 'n';
		choices.keep_history |= letter == 'k';
	}
	if (optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	return choices;
}

static void
refuse_during_session(void)
{
	AUTO_STRINGS struct strings live = { 0 };

	sessions_live(NULL, &live);
	for (size_t i = 0; i < live.count; i++)
		say("a session is running: %s", live.items[i]);
	if (live.count > 0)
		die("end the session%s first", plural(live.count));
}

/* Whether there is history to keep that has no place chosen for it yet. */
static bool
choose_to_keep(const struct choices *choices)
{
	if ((!history_exists() && !own_history_exists()) || keeping_history())
		return false;
	return choices->keep_history ||
	    (!choices->yes &&
		!confirm(false,
		    "Delete Claude's history and login? If not, they stay in "
		    "your home."));
}

static bool
choose_to_keep_backups(const struct choices *choices)
{
	return choices->keep_history || keeping_history() ||
	    (!choices->yes && backups_count() > 0 &&
		!confirm(false,
		    "Delete the saves of your projects? If not, they move to "
		    "your home."));
}

static void
uninstall(struct plan *plan, const struct choices *choices)
{
	/* Someone who only used --no-account has nothing that needs root. */
	const bool recorded = find_runner() != NULL || journal_exists();

	if (!choices->yes)
		plan_confirm(plan);

	const bool keep = choose_to_keep(choices);

	if (choose_to_keep_backups(choices))
		keep_backups();
	if (recorded)
		require_root();
	refuse_during_session();
	if (recorded) {
		journal_begin("uninstall");
		journal_save();
	}
	if (keep)
		keep_own_store();
	if (keep && history_exists())
		keep_history();
	plan_carry_out(plan);
	if (recorded)
		journal_remove();
	print("Done. The programs in %s go with make uninstall, or with their "
	      "package.",
	    BINDIR);
}

int
main(int argc, char **argv)
{
	static struct plan plan;

	say_as("claude-safe-uninstall", 1);

	const struct choices choices = parse(argc, argv);

	setup_begin();
	refuse_during_session();
	if (!choices.dry_run && !check_nothing_held("/"))
		return 1;
	plan_make(&plan, UNINSTALL);
	if (plan.count == 0 && !journal_exists())
		print("There is nothing to undo for %s.", you()->name);
	else if (!choices.dry_run)
		uninstall(&plan, &choices);
	return finish(0);
}
