/*
 * A sweep at a denied file that a session has made. An owner can undo any ACL,
 * so no secret of yours may get into that file. There are two ways to see to
 * it.
 *
 * If you are likely to fill it in, you get a copy, and the original becomes the
 * session's stand-in. But nothing can remove a file that has a mount on it, and
 * worktrees, builds and tests have to remove theirs. So any other file stays
 * the session's, and is read-only for you whenever a session runs.
 */
#include <errno.h>
#include <fcntl.h>

#include "access/git_index.h"
#include "access/hold.h"
#include "access/owner.h"
#include "access/ownership.h"
#include "access/settle.h"
#include "access/stand_in.h"
#include "base/file.h"
#include "base/path.h"

static const struct denial *
record_of(const struct stop *stop)
{
	return denial_at(&stop->sweep->judge->record.denials, stop->node->path);
}

/* Neither restricted by you, nor denied for its content or its folder. */
static bool
is_by_rule(const struct ruling *ruling)
{
	return (ruling->reason == BY_RULE || ruling->reason == BY_RECORD) &&
	    !ruling->inherited && *denial_cause(ruling) != '\0';
}

/* Not so if it is denied only now, because of what you have put in it. */
static bool
holds_nothing_of_yours(const struct stop *stop)
{
	return S_ISREG(stop->node->st.st_mode) && stop->rights != NULL &&
	    is_by_rule(&stop->ruling) &&
	    (stop->sweep->guards->in_session || rights_read_only(stop->rights));
}

static bool
is_in_other_checkout(const struct stop *stop)
{
	struct stat st;

	for (const struct node *above = stop->node->parent;
	     path_below(above->path, stop->ruling.grant->path);
	     above = above->parent)
		if (fstatat(above->fd, ".git", &st, AT_SYMLINK_NOFOLLOW) == 0)
			return true;
	return false;
}

static bool
awaits_your_values(const struct stop *stop)
{
	const struct node *node = stop->node;
	const struct denial *known = record_of(stop);
	AUTO_FREE char *example = example_for(node->path);
	const bool in_your_folder =
	    owned_by_you(node->parent) && !stop->above->taken;

	/* Seatbelt keeps a session from reading its own denied files too. */
	if (!HAS_NAMESPACES)
		return true;
	return (known == NULL || known->made == NULL) &&
	    (example != NULL || (in_your_folder && is_env_file(node->name))) &&
	    !is_in_other_checkout(stop) && git_tracking(node) == UNTRACKED;
}

static bool
is_recorded(const struct stop *stop)
{
	const struct denial *known = record_of(stop);
	AUTO_FREE char *identity = node_identity(stop->node);

	return known != NULL && equal(known->identity, identity);
}

/* The tool that makes the file gets a moment to finish with it either way. */
bool
made_stays(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;

	if (sweep->alone || !holds_nothing_of_yours(stop))
		return false;
	if (node_is_young(node))
		sweep_note(sweep, &sweep->later, node->path);
	else if (awaits_your_values(stop))
		return false;
	return hold_read_only(
		   sweep->guards, node, stop->rights, is_recorded(stop)) == 0;
}

/* If the runner cannot store it, the stand-in starts as any other does. */
bool
made_keep(struct stop *stop)
{
	if (!HAS_NAMESPACES || !holds_nothing_of_yours(stop))
		return false;
	stop->made = !awaits_your_values(stop);
	return owner_keep(stop->node) == 0;
}

/* Whether the guards have just replaced the session's file by a copy. */
static bool
was_copied(const struct stop *stop)
{
	struct guards *guards = stop->sweep->guards;

	if (guards_get(guards, &guards->copied, stop->node->path) == 0)
		return false;
	guards_set(guards, &guards->copied, stop->node->path, 0);
	return true;
}

char *
made_version(const struct stop *stop)
{
	const struct node *node = stop->node;
	const struct denial *known = record_of(stop);
	const char *before = known != NULL ? known->made : NULL;
	AUTO_FREE char *version = node_version(node);

	if (!S_ISREG(node->st.st_mode) || stop->guard > GUARD_ACCEPTED ||
	    !is_by_rule(&stop->ruling))
		return NULL;
	if (owned_by_runner(node))
		return before != NULL ? xstrdup(before) : NULL;
	return !stop->exposed &&
		(was_copied(stop) || stop->made ||
		    (before != NULL && equal(before, version)))
	    ? xstrdup(version)
	    : NULL;
}

/* Once it is read-only for you, only a descriptor from before can write it. */
static bool
close_for_good(const struct node *node)
{
	bool has_writer = true;
	AUTO_CLOSE int fd = owner_ask(MSG_READ_ONLY, node) == 0
	    ? owner_read(node, &has_writer)
	    : -1;
	struct stat st;

	return fd != -1 && !has_writer && fstat(fd, &st) == 0 &&
	    !is_later(st.st_mtim, node->st.st_mtim);
}

/* A private file stays yours, since you could not even read it otherwise. */
void
made_return(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	struct node *node = stop->node;

	if (!sweep->for_session || !sweep->hand_back || !owned_by_you(node) ||
	    stop->guard != GUARD_NONE || stop->rights == NULL ||
	    !is_by_rule(&stop->ruling) ||
	    stop->ruling.grant->kind != GRANT_WRITE)
		return;

	AUTO_FREE char *made = made_version(stop);

	if (made == NULL || node->st.st_nlink > 1 ||
	    rights_private(stop->rights) || ownership_give(node) == -1)
		return;
	if (close_for_good(node))
		sweep->tallies[RUNNERS]++;
	else if (ownership_take(node) == -1)
		settle_count(stop, FAILED, errno);
	if (fstat(node->fd, &node->st) == -1)
		settle_count(stop, FAILED, errno);
	read_rights(stop);
}
