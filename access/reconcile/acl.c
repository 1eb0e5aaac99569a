#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "access/judge/private_key.h"
#include "access/ownership/rpc.h"
#include "access/reconcile/acl.h"
#include "base/user.h"

enum writing {
	COMPARE, /* only tell what would change */
	TRY,	 /* an entry that cannot be removed is no failure */
	WRITE,
};

/*
 * Whether a new file or folder has to stay closed while it is young. It may be
 * about to replace a denied or guarded file, or about to hold a key or data.
 */
static bool
needs_time(const struct visit *visit)
{
	struct guards *guards = visit->pass->guards;
	const struct node *node = visit->node;

	if (is_folder(node))
		return (node->st.st_mode & (S_IRWXG | S_IRWXO)) == 0;
	if (node->st.st_size == 0 &&
	    ((node->st.st_mode & S_IWGRP) == 0 || rights_sealed(visit->rights)))
		return true;
	return rights_sealed(visit->rights) &&
	    (node_is_scratch(node) ||
		guards_get(guards, &guards->careful, node->parent->path) != 0);
}

/*
 * ssh-keygen asks for mode 0644 and counts on its umask, which our default ACL
 * overrides. Give the key the mode that it would have had without us. npm
 * asks for that mode too, and means it.
 */
void
protect_new_key(struct visit *visit)
{
	struct node *node = visit->node;

	if (visit->rights == NULL ||
	    (node->st.st_mode & (S_IFMT | S_IRWXU | S_IRWXG)) !=
		(S_IFREG | 0640) ||
	    !rights_inherited(visit->rights) ||
	    strstr(node->path, "/node_modules/") != NULL ||
	    !holds_ssh_key(node))
		return;
	if ((owned_by_runner(node) ? rpc_ask(MSG_PRIVATE, node)
				   : handle_chmod(node->fd, 0600)) == -1 ||
	    fstat(node->fd, &node->st) == -1)
		visit_count(visit, UNSUITED, errno);
	read_rights(visit);
}

/*
 * A second name may lie outside the project, where nothing must be gained.
 * If no session can move them about, it is enough to find every name inside.
 */
static bool
all_names_inside(const struct visit *visit, enum access wanted)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;
	const enum access entry = rights_entry(visit->rights);

	if (is_folder(node) || node->st.st_nlink == 1 || entry >= wanted ||
	    entry == ACCESS_PENDING ||
	    visit->ruling.grant->kind == GRANT_TOOL ||
	    equal(visit->ruling.grant->path, node->path))
		return true;
	if (!pass->alone)
		return false;

	AUTO_FREE char *identity = node_identity(node);

	pthread_mutex_lock(&pass->mutex);

	const int64_t seen = table_get(&pass->links_seen, identity) + 1;

	table_set(&pass->links_seen, identity, seen);
	pthread_mutex_unlock(&pass->mutex);
	if (seen != (int64_t)node->st.st_nlink)
		return false;
	pass->tallies[HARD_LINKED] -= (size_t)seen - 1;
	return true;
}

/*
 * It has a denied file's ACL, and so its content too: sed -i and cp -p make
 * such files.
 */
static bool
is_copy_of_secret(const struct visit *visit)
{
	return visit->pass->guards->in_session && !is_folder(visit->node) &&
	    rights_of_secret(visit->rights) && visit->guard == GUARD_NONE &&
	    !equal(visit->ruling.grant->path, visit->node->path);
}

/* If it is there to stay, a record keeps later launches from opening it. */
static void
keep_denied(const struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;
	AUTO_FREE char *identity = node_identity(node);

	if (!pass->alone && node_is_young(node)) {
		pass_note(pass, &pass->later, node->path);
		return;
	}
	pass_deny(pass,
	    &(struct denial){
		.path = node->path, .identity = identity, .rule = (char *)"" });
	pass_note(pass, &pass->again, node->path);
}

/* Whether to leave a node of yours as it is, rather than open it. */
static bool
withheld(const struct visit *visit, enum access wanted)
{
	const struct node *node = visit->node;

	if (!is_folder(node) && !S_ISREG(node->st.st_mode))
		visit_count(visit, SPECIAL, 0);
	else if (is_copy_of_secret(visit))
		keep_denied(visit);
	else if (!all_names_inside(visit, wanted))
		visit_count(visit, HARD_LINKED, 0);
	else if (visit->pass->patient && visit->guard == GUARD_NONE &&
	    needs_time(visit) && node_is_young(node))
		pass_note(visit->pass, &visit->pass->later, node->path);
	else
		return false;
	return true;
}

void
prepare_for_session(struct visit *visit)
{
	const struct stat *st = &visit->node->st;

	visit->hands_down = true;
	if (!visit->reachable || visit->above->ruling.grant != NULL ||
	    (st->st_mode & S_IXOTH) != 0 ||
	    !(owned_by_you(visit->node) || st->st_uid == 0))
		return;
	read_rights(visit);
	visit->reachable = visit->rights == NULL ||
	    rights_admit_others(
		visit->rights, group_is_yours_alone(st->st_gid));
}

/* A project has default ACLs from a launch until the exit removes them. */
static bool
hands_down(const struct visit *visit)
{
	return visit->hands_down || visit->ruling.grant->kind == GRANT_TOOL ||
	    rights_inherit(visit->rights) != ACCESS_NONE;
}

/*
 * A private data folder is closed by its mode. What has an entry in there keeps
 * one, since a session may have got in before the folder was closed.
 */
static bool
needs_no_entry(const struct visit *visit)
{
	const struct ruling *ruling = &visit->ruling;

	return ruling->access == ACCESS_DENY && ruling->reason == BY_DATA &&
	    visit->above->ruling.access != ACCESS_TRAVERSE &&
	    (!ruling->inherited || rights_entry(visit->rights) == ACCESS_NONE);
}

static struct wish
wish_for(const struct visit *visit, bool keep)
{
	const struct ruling *ruling = &visit->ruling;
	struct wish wish = { .self = ruling->access,
		.secluded = visit->reachable };

	if (needs_no_entry(visit))
		return (struct wish){ .self = ACCESS_NONE };
	/* You may move a file from beside the project to a guarded name. */
	wish.sealed = visit->guard >= GUARD_ACCEPTED ||
	    (ruling->reason == BY_SIBLING_DENY && !is_folder(visit->node));
	if (wish.self == ACCESS_WRITE && wish.sealed)
		wish.self = ACCESS_READ;
	wish.pinned = visit->guard == GUARD_FIXED ||
	    (wish.self != ACCESS_WRITE &&
		(visit->guard != GUARD_ACCEPTED || wish.self < ACCESS_READ));
	if (wish.self >= ACCESS_READ) {
		const enum access most =
		    visit->unwatched ? ACCESS_PENDING : visit->inherit;

		if (hands_down(visit))
			wish.inherit = most < wish.self ? most : wish.self;
		wish.sparing = ruling->grant->kind == GRANT_TOOL;
		wish.secluded &= !wish.sparing;
	}
	if (keep && rights_inherit(visit->rights) != ACCESS_NONE &&
	    (rights_inherit(visit->rights) < wish.inherit ||
		wish.self < ACCESS_READ))
		wish.inherit = rights_inherit(visit->rights);
	return wish;
}

static enum outcome
apply(const struct visit *visit, struct wish wish, enum writing writing)
{
	struct pass *pass = visit->pass;
	const struct originals originals = { pass->judge->record.originals,
		pass->unsaved };
	const enum outcome outcome = rights_apply(
	    visit->rights, wish, writing == COMPARE ? NULL : &originals);

	if (outcome == RIGHTS_CHANGED)
		pass->tallies[CHANGED]++;
	if (outcome != RIGHTS_FAILED)
		return outcome;

	/* An entry that outlives a revoke would serve the uid's next owner. */
	const bool must_go =
	    wish.self == ACCESS_NONE && pass->alone && writing == WRITE;
	const bool unsuited = errno == EPERM || errno == EROFS ||
	    errno == E2BIG || errno == EOPNOTSUPP;

	visit_count(visit, unsuited && !must_go ? UNSUITED : FAILED, errno);
	return outcome;
}

/* A folder is born with its parent's default ACL, which may not suit it. */
static void
ask_to_hand_down(const struct visit *visit, bool keep)
{
	if (!visit->hands_down || !is_folder(visit->node) ||
	    visit->rights == NULL || visit->ruling.access != ACCESS_WRITE)
		return;

	const enum access wanted = wish_for(visit, keep).inherit;

	if (wanted != rights_inherit(visit->rights))
		rpc_hand_down(visit->node, wanted);
}

/*
 * A device or a socket is open only while a session grant names it. A monitor
 * opens none, since its session could have moved another to that name. Nor does
 * it call one done, which would let the session chmod it.
 */
static enum outcome
write_special(const struct visit *visit, struct wish wish, enum writing writing)
{
	const bool named = named_for_session(visit);

	if (named && !visit->pass->guards->in_session)
		return apply(visit, wish, writing);
	if (!named && rights_entry(visit->rights) >= ACCESS_READ &&
	    apply(visit, (struct wish){ .self = ACCESS_NONE }, writing) ==
		RIGHTS_FAILED)
		return RIGHTS_FAILED;
	visit_count(visit, SPECIAL, 0);
	return RIGHTS_WAITING;
}

static enum outcome
write_rights(const struct visit *visit, bool keep, enum writing writing)
{
	const struct node *node = visit->node;
	const struct ruling *ruling = &visit->ruling;

	if (owned_by_runner(node))
		ask_to_hand_down(visit, keep);
	if (!owned_by_you(node) || visit->rights == NULL) {
		if (!owned_by_runner(node) &&
		    (ruling->access >= ACCESS_READ ||
			(ruling->access == ACCESS_NONE &&
			    visit->rights != NULL &&
			    rights_entry(visit->rights) != ACCESS_NONE)))
			visit_count(
			    visit, owned_by_you(node) ? UNSUITED : FOREIGN, 0);
		return RIGHTS_FAILED;
	}

	const struct wish wish = wish_for(visit, keep);

	if (wish.self >= ACCESS_READ &&
	    (S_ISSOCK(node->st.st_mode) || S_ISCHR(node->st.st_mode)))
		return write_special(visit, wish, writing);
	if (wish.self >= ACCESS_READ && withheld(visit, wish.self))
		return RIGHTS_WAITING;
	/* A file in a denied folder may have a second name that is granted. */
	if (ruling->inherited && !is_folder(node) && node->st.st_nlink > 1 &&
	    (ruling->grant != NULL ||
		rights_entry(visit->rights) >= ACCESS_READ))
		return RIGHTS_SAME;
	return apply(visit, wish, writing);
}

static void
reconcile_acl(struct visit *visit, enum writing writing)
{
	const struct node *node = visit->node;

	if (!S_ISLNK(node->st.st_mode)) {
		const enum outcome outcome =
		    write_rights(visit, visit->levels == 0, writing);

		visit->exposed = outcome == RIGHTS_FAILED;
		visit_report(visit, outcome);
	} else if (writing != COMPARE && owned_by_you(node) &&
	    rights_clear_link(node->fd) == -1)
		visit_count(visit, UNSUITED, errno);
}

void
write_acl(struct visit *visit)
{
	reconcile_acl(visit, WRITE);
}

void
try_acl(struct visit *visit)
{
	reconcile_acl(visit, TRY);
}

void
compare_acl(struct visit *visit)
{
	reconcile_acl(visit, COMPARE);
}

void
go_without_acl(struct visit *visit)
{
	if (S_ISLNK(visit->node->st.st_mode))
		return;
	visit->exposed = true;
	visit_report(visit, RIGHTS_FAILED);
}

/*
 * During a revoke, a private folder's mode may be all that hides a secret in
 * it.
 */
static bool
is_closing(const struct visit *visit)
{
	const mode_t own = S_IRUSR | S_IXUSR;

	return visit->ruling.access == ACCESS_DENY ||
	    (visit->ruling.access == ACCESS_NONE &&
		(visit->node->st.st_mode & (own | S_IXOTH)) == own);
}

void
close_first(struct visit *visit)
{
	if (!is_folder(visit->node) || visit->levels == 0 ||
	    !owned_by_you(visit->node) || !is_closing(visit))
		return;
	try_acl(visit);
	if (node_reopen(visit->node) == -1)
		visit->levels = 0;
	else
		read_rights(visit);
}

void
lower_inheritance(struct visit *visit)
{
	if ((visit->inherit == ACCESS_WRITE && !visit->unwatched) ||
	    visit->ruling.access < ACCESS_READ)
		return;
	read_rights(visit);
	if (owned_by_runner(visit->node))
		ask_to_hand_down(visit, true);
	else if (owned_by_you(visit->node) && visit->rights != NULL)
		apply(visit, wish_for(visit, true), TRY);
}
