#include <errno.h>

#include "access/guard/evidence.h"
#include "access/guard/guard.h"
#include "access/reconcile/guarding.h"
#include "access/reconcile/notes.h"
#include "base/path.h"

static bool
is_writable_grant(const struct ruling *ruling)
{
	return ruling->grant != NULL && ruling->grant->kind == GRANT_WRITE;
}

static struct input
input_at(const struct visit *visit)
{
	const struct grant *grant = visit->ruling.grant;

	return (struct input){ .node = visit->node,
		.rights = visit->rights,
		.judge = visit->pass->judge,
		.ruling = &visit->ruling,
		.project = grant != NULL ? grant->path : visit->pass->root,
		.parent = visit->above->guard,
		.alone = visit->pass->alone };
}

/* The top of a project is no concern of the guards, unless it is git's own. */
static bool
is_in_project(const struct visit *visit)
{
	const struct node *node = visit->node;

	return is_writable_grant(&visit->ruling) &&
	    (!equal(visit->ruling.grant->path, node->path) ||
		!is_folder(node) || node_is(node, ".git"));
}

static void
note_leads(struct pass *pass, const char *project, const struct leads *leads)
{
	if (leads->paths.count + leads->files.count == 0)
		return;
	pthread_mutex_lock(&pass->mutex);
	leads_enter(&pass->leads, leads, project, &pass->led_to);
	pthread_mutex_unlock(&pass->mutex);
}

/* A file that was closed by its mode has left its guarded path. */
static void
restore_mode(struct visit *visit)
{
	struct node *node = visit->node;
	const mode_t mode = mode_before_closing(node);

	if (mode == 0)
		return;
	if (node_chmod(node, mode) == -1 || node_reopen(node) == -1)
		visit_count(visit, UNSUITED, errno);
	read_rights(visit);
}

static void
guard(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct input input = input_at(visit);
	AUTO_LEADS struct leads leads = { 0 };
	const enum guard found = guard_node(pass->guards, &input, &leads);

	note_leads(pass, input.project, &leads);
	visit->guard = found;
	if (found == GUARD_NONE)
		restore_mode(visit);
	if (found < GUARD_WAITING)
		return;
	if (found == GUARD_HELD)
		pass->tallies[HELD]++;
	else
		pass_note(pass,
		    found == GUARD_WAITING ? &pass->later : &pass->again,
		    visit->node->path);
	visit_report(visit, RIGHTS_WAITING);
	take_notes(visit);
	visit->done = true;
}

/* Where its config leads may be out of reach until all has been handed back. */
static void
guard_and_note_checkout(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;

	guard(visit);
	if (is_folder(node) || !node_is(node, ".git"))
		return;
	pthread_mutex_lock(&pass->mutex);
	strings_add_all(&pass->checkouts,
	    WORDS(node->parent->path, input_at(visit).project));
	pthread_mutex_unlock(&pass->mutex);
}

void
guard_in_project(struct visit *visit)
{
	if (is_in_project(visit))
		guard(visit);
}

void
guard_anywhere(struct visit *visit)
{
	const bool revoked = visit->ruling.grant == NULL &&
	    path_below(visit->node->path, visit->pass->root);

	if (is_writable_grant(&visit->ruling)
		? is_in_project(visit)
		: revoked || owned_by_runner(visit->node))
		guard_and_note_checkout(visit);
}

void
guard_runners(struct visit *visit)
{
	if (owned_by_runner(visit->node))
		guard_and_note_checkout(visit);
}

void
name_guard(struct visit *visit)
{
	const struct input input = input_at(visit);

	if (is_in_project(visit) &&
	    !(visit->passing && equal(input.project, visit->node->path)))
		visit->guard = guard_keeping(visit->pass->guards, &input);
}

bool
is_guarded(const struct visit *visit)
{
	const struct input input = input_at(visit);

	return guard_covers(visit->pass->guards, &input);
}
