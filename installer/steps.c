#include <ctype.h>

#include "base/json.h"
#include "base/say.h"
#include "base/setup.h"
#include "installer/journal.h"
#include "installer/steps.h"

/* clang-format off */
static const struct step *const steps[] = {
	&step_folders,
	&step_own_store,
	&step_packages,
	&step_claude,
	ON_LINUX(&step_ptrace),
	ON_LINUX(&step_apparmor),
	&step_deny_list,
	&step_hosts,
	&step_settings,
	ON_LINUX(&step_subids),
	ON_LINUX(&step_former_account),
	&step_account,
	ON_LINUX(&step_move),
	&step_runner_home,
	ON_LINUX(&step_environments),
	&step_temporary_files,
	&step_sudoers,
	&step_refresh,
	&step_grants,
	&step_backups,
	&step_processes,
};
/* clang-format on */

_Static_assert(COUNT(steps) <= STEPS_MAX, "a plan must hold every step");

static const struct action *
action_of(const struct step *step, enum direction direction)
{
	return direction == INSTALL ? &step->apply : &step->undo;
}

static void
add_if_due(struct plan *plan, const struct step *step)
{
	const struct action *action = action_of(step, plan->direction);
	char *text = action->due != NULL ? action->due() : NULL;

	if (text == NULL)
		return;
	if (plan->count == 0)
		print("%s will:", program_name());
	print("  - %s%s", text,
	    plan->direction == INSTALL && step->optional ? " (optional)" : "");
	plan->changes[plan->count++] = (struct change){ step, text, false };
}

void
plan_make(struct plan *plan, enum direction direction)
{
	const char *unfinished = setup_unfinished();

	*plan = (struct plan){ .direction = direction };
	if (unfinished != NULL)
		print("The last %s is unfinished.", unfinished);
	for (size_t i = 0; i < COUNT(steps); i++) {
		const struct step *step =
		    steps[direction == INSTALL ? i : COUNT(steps) - 1 - i];

		if (step != NULL &&
		    (direction == UNINSTALL || !step->by_request))
			add_if_due(plan, step);
	}
}

void
plan_make_one(struct plan *plan, const struct step *step)
{
	*plan = (struct plan){ .direction = INSTALL };
	add_if_due(plan, step);
}

static void
choose_steps(struct plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		struct change *change = &plan->changes[i];

		change->declined = change->step->optional &&
		    !confirm(true, "%c%s?",
			toupper((unsigned char)*change->text),
			change->text + 1);
	}
}

static bool
has_choice(const struct plan *plan)
{
	for (size_t i = 0; plan->direction == INSTALL && i < plan->count; i++)
		if (plan->changes[i].step->optional)
			return true;
	return false;
}

void
plan_confirm(struct plan *plan)
{
	if (!can_ask())
		die("there is no terminal to ask on; use --yes");
	if (!has_choice(plan)) {
		if (!confirm(plan->direction == INSTALL, "Go ahead?"))
			die("nothing was changed");
		return;
	}

	const int answer =
	    ask_letter("Go ahead? [Y/n, or c to choose the optional steps]");

	if (answer == 'c')
		choose_steps(plan);
	else if (answer != 'y' && answer != '\0')
		die("nothing was changed");
}

static void
carry_out(const struct change *change, enum direction direction)
{
	const struct step *step = change->step;
	const struct action *action = action_of(step, direction);

	if (direction == INSTALL) {
		json_put(journal_step(step->id), "done", json_false());
		journal_save();
	}
	if (action->run != NULL && !action->run()) {
		if (direction == UNINSTALL || !step->optional)
			die("could not %s; when that is put right, run %s "
			    "again",
			    change->text, program_name());
		warning("could not %s", change->text);
	} else if (direction == INSTALL) {
		json_put(journal_step(step->id), "done", json_true());
	} else if (journal_has_step(step->id)) {
		journal_forget_step(step->id);
		journal_save();
	}
}

void
plan_carry_out(const struct plan *plan)
{
	for (size_t i = 0; i < plan->count; i++)
		if (!plan->changes[i].declined)
			carry_out(&plan->changes[i], plan->direction);
}
