#include <errno.h>
#include <fcntl.h>

#include "access/guard/hold.h"
#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "access/reconcile/made.h"
#include "base/file.h"
#include "base/path.h"
#include "channel/stand_in.h"
#include "git/index.h"

static const struct denial *
record_of(const struct visit *visit)
{
	return denial_at(
	    &visit->pass->judge->record.denials, visit->node->path);
}

/* Neither restricted by you, nor denied for a token or for its folder. */
static bool
is_by_rule(const struct visit *visit)
{
	const struct ruling *ruling = &visit->ruling;
	const bool by_rule = ruling->reason == BY_RULE ||
	    ruling->reason == BY_RECORD || ruling->reason == BY_KEY;
	const struct denial *known = by_rule ? record_of(visit) : NULL;

	return by_rule && !ruling->inherited && *denial_cause(ruling) != '\0' &&
	    (known == NULL || !known->named);
}

/* Not so if it is denied only now, because of what you have put in it. */
static bool
holds_nothing_of_yours(const struct visit *visit)
{
	return S_ISREG(visit->node->st.st_mode) && visit->rights != NULL &&
	    is_by_rule(visit) &&
	    (visit->pass->guards->in_session ||
		rights_read_only(visit->rights));
}

static bool
is_in_other_checkout(const struct visit *visit)
{
	struct stat st;

	for (const struct node *above = visit->node->parent;
	     path_below(above->path, visit->ruling.grant->path);
	     above = above->parent)
		if (fstatat(above->fd, ".git", &st, AT_SYMLINK_NOFOLLOW) == 0)
			return true;
	return false;
}

static bool
has_example(const struct node *node)
{
	AUTO_FREE char *example = example_for(node->path);

	return example != NULL;
}

static bool
awaits_your_values(const struct visit *visit)
{
	const struct node *node = visit->node;
	const struct denial *known = record_of(visit);
	const bool in_your_folder =
	    owned_by_you(node->parent) && !visit->above->taken;

	/* Seatbelt keeps a session from reading its own denied files too. */
	if (!HAS_NAMESPACES)
		return true;
	return (known == NULL || known->made == NULL) &&
	    ((in_your_folder && is_env_file(node->name)) ||
		has_example(node)) &&
	    !is_in_other_checkout(visit) && git_tracking(node) == UNTRACKED;
}

static bool
is_recorded(const struct visit *visit)
{
	const struct denial *known = record_of(visit);
	AUTO_FREE char *identity = node_identity(visit->node);

	return known != NULL && equal(known->identity, identity);
}

/*
 * A file that stays is made read-only for you. A young one always stays, so
 * that the tool that is making it can finish.
 */
bool
made_stays(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;

	if (pass->alone || !holds_nothing_of_yours(visit))
		return false;
	if (node_is_young(node))
		pass_note(pass, &pass->later, node->path);
	else if (awaits_your_values(visit))
		return false;
	return hold_read_only(
		   pass->guards, node, visit->rights, is_recorded(visit)) == 0;
}

/* If the runner cannot store it, the stand-in starts as any other does. */
bool
made_keep(struct visit *visit)
{
	if (!HAS_NAMESPACES || !holds_nothing_of_yours(visit))
		return false;
	visit->made = !awaits_your_values(visit);
	return rpc_keep(visit->node) == 0;
}

/* Whether the guards have just replaced the session's file by a copy. */
static bool
was_copied(const struct visit *visit)
{
	struct guards *guards = visit->pass->guards;

	if (guards_get(guards, &guards->copied, visit->node->path) == 0)
		return false;
	guards_set(guards, &guards->copied, visit->node->path, 0);
	return true;
}

char *
made_version(const struct visit *visit)
{
	const struct node *node = visit->node;

	if (!S_ISREG(node->st.st_mode) || visit->guard > GUARD_ACCEPTED ||
	    !is_by_rule(visit))
		return NULL;

	const struct denial *known = record_of(visit);
	const char *before = known != NULL ? known->made : NULL;
	AUTO_FREE char *version = node_version(node);

	if (owned_by_runner(node))
		return before != NULL ? xstrdup(before) : NULL;
	return !visit->exposed &&
		(was_copied(visit) || visit->made ||
		    (before != NULL && equal(before, version)))
	    ? xstrdup(version)
	    : NULL;
}

/* Once it is read-only for you, only a descriptor from before can write it. */
static bool
close_for_good(const struct node *node)
{
	bool has_writer = true;
	AUTO_CLOSE int fd = rpc_ask(MSG_READ_ONLY, node) == 0
	    ? rpc_read(node, &has_writer)
	    : -1;
	struct stat st;

	return fd != -1 && !has_writer && fstat(fd, &st) == 0 &&
	    !is_later(st.st_mtim, node->st.st_mtim);
}

/* A private file stays yours, since you could not even read it otherwise. */
void
return_made(struct visit *visit)
{
	struct pass *pass = visit->pass;
	struct node *node = visit->node;

	if (!owned_by_you(node) || visit->guard != GUARD_NONE ||
	    visit->rights == NULL || !is_by_rule(visit) ||
	    visit->ruling.grant->kind != GRANT_WRITE)
		return;

	AUTO_FREE char *made = made_version(visit);

	if (made == NULL || node->st.st_nlink > 1 ||
	    rights_private(visit->rights) || ownership_give(node) == -1)
		return;
	if (close_for_good(node))
		pass->tallies[RUNNERS]++;
	else if (ownership_take(node) == -1)
		visit_count(visit, FAILED, errno);
	if (fstat(node->fd, &node->st) == -1)
		visit_count(visit, FAILED, errno);
	read_rights(visit);
}
