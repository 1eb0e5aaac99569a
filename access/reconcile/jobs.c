#include "access/reconcile/jobs.h"
#include "access/judge/package_settings.h"
#include "access/reconcile/acl.h"
#include "access/reconcile/descend.h"
#include "access/reconcile/guarding.h"
#include "access/reconcile/hand_back.h"
#include "access/reconcile/made.h"
#include "access/reconcile/notes.h"

#define STEPS(...) ((step_fn *const[]){ __VA_ARGS__, NULL })

/* git may be checking out the session's file, and records that only later. */
static void
look_inside(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;

	if (!pass->alone && owned_by_runner(node) &&
	    is_package_settings(node->name) && node_is_young(node))
		pass_note(pass, &pass->later, node->path);
	else
		judge_content(&visit->ruling, node, visit->rights, false);
}

/*
 * Reading every file is slow, so what a session can read anyway is left to the
 * next launch.
 */
static void
glance_inside(struct visit *visit)
{
	judge_content(&visit->ruling, visit->node, visit->rights,
	    visit->above->taking ||
		(visit->rights != NULL &&
		    rights_entry(visit->rights) == ACCESS_WRITE));
}

/* Only files of yours are searched for keys. */
static void
look_inside_if_taken(struct visit *visit)
{
	if (visit->taken && !visit->above->taking)
		look_inside(visit);
}

/* clang-format off */
const struct job survey_job = {
	STEPS(name_guard, visit_goals),
	STEPS(read_rights, glance_inside, name_guard, choose_inheritance,
	    descend,
	    compare_acl, take_notes)
};

#define UPDATE_STEPS \
	get_hold, read_rights, look_inside, \
	guard_in_project, choose_inheritance, \
	take_if_denied, protect_new_key, open_if_stuck, share, \
	close_first, descend, \
	write_acl, deny_link_target, take_notes

const struct job update_job = {
	STEPS(name_guard, visit_goals, lower_inheritance),
	STEPS(UPDATE_STEPS)
};

const struct job session_job = {
	STEPS(prepare_for_session, name_guard, visit_goals, lower_inheritance),
	STEPS(prepare_for_session, UPDATE_STEPS)
};

const struct job hand_back_job = {
	STEPS(name_guard, force_way_to_goals, lower_inheritance),
	STEPS(get_hold, read_rights, glance_inside,
	    guard_anywhere, choose_inheritance,
	    hand_back, protect_new_key, open_if_stuck, look_inside_if_taken,
	    close_first, descend_handing_back,
	    write_acl, deny_link_target, take_notes)
};

const struct job first_launch_job = {
	STEPS(prepare_for_session, name_guard, force_way_to_goals,
	    lower_inheritance),
	STEPS(prepare_for_session, get_hold, read_rights, look_inside,
	    guard_anywhere, choose_inheritance,
	    hand_back, return_made, protect_new_key, open_if_stuck,
	    look_inside_if_taken,
	    close_first, descend_handing_back,
	    write_acl, deny_link_target, take_notes)
};

const struct job no_account_job = {
	STEPS(name_guard, visit_goals),
	STEPS(look_inside, guard_in_project, choose_inheritance,
	    descend_without_account,
	    go_without_acl, deny_link_target, mask_allowed_socket, take_notes)
};

const struct job survey_ancestors_job = {
	STEPS(visit_goals),
	STEPS(leave_grants_alone, read_rights, descend_ancestor, compare_acl)
};

const struct job ancestors_job = {
	STEPS(visit_goals),
	STEPS(leave_grants_alone, read_rights,
	    take_if_denied, protect_new_key, open_if_stuck,
	    close_first, descend_ancestor,
	    try_acl)
};

const struct job strays_job = {
	STEPS(force_way_to_goals),
	STEPS(leave_grants_alone, read_rights, guard_runners,
	    hand_back, protect_new_key, open_if_stuck,
	    close_first, descend_for_strays,
	    try_acl, take_notes)
};
/* clang-format on */
