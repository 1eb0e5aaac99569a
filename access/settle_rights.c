/* A sweep at a node of yours: its ACL. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "access/owner.h"
#include "access/private_key.h"
#include "access/settle.h"
#include "base/user.h"

/*
 * Whether a new file or folder has to stay closed while it is young. It may be
 * about to replace a denied or guarded file, or about to hold a key or data.
 */
static bool
needs_time(const struct stop *stop)
{
	struct guards *guards = stop->sweep->guards;
	const struct node *node = stop->node;

	if (is_folder(node))
		return (node->st.st_mode & (S_IRWXG | S_IRWXO)) == 0;
	if (node->st.st_size == 0 &&
	    ((node->st.st_mode & S_IWGRP) == 0 || rights_sealed(stop->rights)))
		return true;
	return rights_sealed(stop->rights) &&
	    (node_is_scratch(node) ||
		guards_get(guards, &guards->careful, node->parent->path) != 0);
}

/*
 * ssh-keygen asks for mode 0644 and counts on its umask, which our default ACL
 * overrides. Give the key the mode that it would have had without us. npm
 * asks for that mode too, and means it.
 */
void
settle_new_key(struct stop *stop)
{
	struct node *node = stop->node;

	if (stop->sweep->dry || stop->rights == NULL ||
	    (node->st.st_mode & (S_IFMT | S_IRWXU | S_IRWXG)) !=
		(S_IFREG | 0640) ||
	    !rights_inherited(stop->rights) ||
	    strstr(node->path, "/node_modules/") != NULL ||
	    !holds_ssh_key(node))
		return;
	if ((owned_by_runner(node) ? owner_ask(MSG_PRIVATE, node)
				   : handle_chmod(node->fd, 0600)) == -1 ||
	    fstat(node->fd, &node->st) == -1)
		settle_count(stop, UNSUITED, errno);
	read_rights(stop);
}

/*
 * A second name may lie outside the project, where nothing must be gained.
 * With no session to move them about, finding every name settles it.
 */
static bool
all_names_inside(const struct stop *stop, enum access wanted)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;
	const enum access entry = rights_entry(stop->rights);

	if (is_folder(node) || node->st.st_nlink == 1 || entry >= wanted ||
	    entry == ACCESS_PENDING || stop->ruling.grant->kind == GRANT_TOOL ||
	    equal(stop->ruling.grant->path, node->path))
		return true;
	if (!sweep->alone)
		return false;

	AUTO_FREE char *identity = node_identity(node);

	pthread_mutex_lock(&sweep->mutex);

	const int64_t seen = table_get(&sweep->links_seen, identity) + 1;

	table_set(&sweep->links_seen, identity, seen);
	pthread_mutex_unlock(&sweep->mutex);
	if (seen != (int64_t)node->st.st_nlink)
		return false;
	sweep->tallies[HARD_LINKED] -= (size_t)seen - 1;
	return true;
}

/*
 * It has a denied file's ACL, and so its content too: sed -i and cp -p make
 * such files. What comes from beside the project is sealed, and has no such
 * meaning.
 */
static bool
is_copy_of_secret(const struct stop *stop)
{
	return stop->sweep->guards->in_session && !is_folder(stop->node) &&
	    rights_entry(stop->rights) == ACCESS_DENY &&
	    !rights_sealed(stop->rights) && stop->guard == GUARD_NONE &&
	    !equal(stop->ruling.grant->path, stop->node->path);
}

/* If it is there to stay, a record keeps later launches from opening it. */
static void
keep_denied(const struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;
	AUTO_FREE char *identity = node_identity(node);

	if (!sweep->alone && node_is_young(node)) {
		sweep_note(sweep, &sweep->later, node->path);
		return;
	}
	sweep_deny(sweep,
	    &(struct denial){
		.path = node->path, .identity = identity, .rule = (char *)"" });
	sweep_note(sweep, &sweep->again, node->path);
}

/* Whether to leave a node of yours as it is, rather than open it. */
static bool
withheld(const struct stop *stop, enum access wanted)
{
	const struct node *node = stop->node;

	if (!is_folder(node) && !S_ISREG(node->st.st_mode))
		settle_count(stop, SPECIAL, 0);
	else if (is_copy_of_secret(stop))
		keep_denied(stop);
	else if (!all_names_inside(stop, wanted))
		settle_count(stop, HARD_LINKED, 0);
	else if (stop->sweep->patient && stop->guard == GUARD_NONE &&
	    needs_time(stop) && node_is_young(node))
		sweep_note(stop->sweep, &stop->sweep->later, node->path);
	else
		return false;
	return true;
}

void
settle_reach(struct stop *stop)
{
	const struct stat *st = &stop->node->st;

	stop->reachable = stop->above->reachable;
	if (!stop->sweep->for_session || !stop->reachable ||
	    stop->above->ruling.grant != NULL || (st->st_mode & S_IXOTH) != 0 ||
	    !(owned_by_you(stop->node) || st->st_uid == 0))
		return;
	read_rights(stop);
	stop->reachable = stop->rights == NULL ||
	    rights_admit_others(stop->rights, group_is_yours_alone(st->st_gid));
}

/* Only a session starts that in a project, and its exit ends it. */
static bool
hands_down(const struct stop *stop)
{
	return stop->sweep->for_session ||
	    stop->ruling.grant->kind == GRANT_TOOL ||
	    rights_inherit(stop->rights) != ACCESS_NONE;
}

/*
 * A private data folder is closed by its mode. What has an entry in there keeps
 * one, since a session may have got in before the folder was closed.
 */
static bool
needs_no_entry(const struct stop *stop)
{
	const struct ruling *ruling = &stop->ruling;

	return ruling->access == ACCESS_DENY && ruling->reason == BY_DATA &&
	    stop->above->ruling.access != ACCESS_TRAVERSE &&
	    (!ruling->inherited || rights_entry(stop->rights) == ACCESS_NONE);
}

static struct wish
wish_for(const struct stop *stop, bool keep)
{
	const struct ruling *ruling = &stop->ruling;
	struct wish wish = { .self = ruling->access,
		.secluded = stop->reachable };

	if (needs_no_entry(stop))
		return (struct wish){ .self = ACCESS_NONE };
	/* You may move a file from beside the project to a guarded name. */
	wish.sealed = stop->guard >= GUARD_ACCEPTED ||
	    (ruling->reason == BY_SHIELD && !is_folder(stop->node));
	if (wish.self == ACCESS_WRITE && wish.sealed)
		wish.self = ACCESS_READ;
	wish.pinned = stop->guard == GUARD_FIXED ||
	    (wish.self != ACCESS_WRITE &&
		(stop->guard != GUARD_ACCEPTED || wish.self < ACCESS_READ));
	if (wish.self >= ACCESS_READ) {
		const enum access most =
		    stop->unwatched ? ACCESS_PENDING : stop->inherit;

		if (hands_down(stop))
			wish.inherit = most < wish.self ? most : wish.self;
		wish.sparing = ruling->grant->kind == GRANT_TOOL;
		wish.secluded &= !wish.sparing;
	}
	if (keep && rights_inherit(stop->rights) != ACCESS_NONE &&
	    (rights_inherit(stop->rights) < wish.inherit ||
		wish.self < ACCESS_READ))
		wish.inherit = rights_inherit(stop->rights);
	return wish;
}

static enum outcome
apply(const struct stop *stop, struct wish wish)
{
	struct sweep *sweep = stop->sweep;
	const struct originals originals = { sweep->judge->record.originals,
		sweep->unsaved };
	const enum outcome outcome =
	    rights_apply(stop->rights, wish, sweep->dry ? NULL : &originals);

	if (outcome == RIGHTS_CHANGED)
		sweep->tallies[CHANGED]++;
	if (outcome != RIGHTS_FAILED)
		return outcome;

	/* An entry that outlives a revoke would serve the uid's next owner. */
	const bool must_go =
	    wish.self == ACCESS_NONE && sweep->alone && !sweep->outside;
	const bool unsuited = errno == EPERM || errno == EROFS ||
	    errno == E2BIG || errno == EOPNOTSUPP;

	settle_count(stop, unsuited && !must_go ? UNSUITED : FAILED, errno);
	return outcome;
}

/* A folder is born with its parent's default ACL, which may not suit it. */
static void
ask_to_hand_down(const struct stop *stop, bool keep)
{
	if (!ACLS_OVERRIDE_UMASK || !stop->sweep->for_session ||
	    !is_folder(stop->node) || stop->rights == NULL ||
	    stop->ruling.access != ACCESS_WRITE)
		return;

	const enum access wanted = wish_for(stop, keep).inherit;

	if (wanted != rights_inherit(stop->rights))
		owner_hand_down(stop->node, wanted);
}

static enum outcome
write_rights(const struct stop *stop, bool keep)
{
	const struct node *node = stop->node;
	const struct ruling *ruling = &stop->ruling;

	if (owned_by_runner(node))
		ask_to_hand_down(stop, keep);
	if (!owned_by_you(node) || stop->rights == NULL) {
		if (!owned_by_runner(node) &&
		    (ruling->access >= ACCESS_READ ||
			(ruling->access == ACCESS_NONE &&
			    stop->rights != NULL &&
			    rights_entry(stop->rights) != ACCESS_NONE)))
			settle_count(
			    stop, owned_by_you(node) ? UNSUITED : FOREIGN, 0);
		return RIGHTS_FAILED;
	}

	const struct wish wish = wish_for(stop, keep);

	if (wish.self >= ACCESS_READ && withheld(stop, wish.self))
		return RIGHTS_WAITING;
	/* Its other name may be one that is granted. */
	if (ruling->inherited && !is_folder(node) && node->st.st_nlink > 1 &&
	    (ruling->grant != NULL ||
		rights_entry(stop->rights) >= ACCESS_READ))
		return RIGHTS_SAME;
	return apply(stop, wish);
}

void
settle_rights(struct stop *stop, bool keep)
{
	struct sweep *sweep = stop->sweep;

	if (S_ISLNK(stop->node->st.st_mode)) {
		if (!sweep->dry && !sweep->judge->accountless &&
		    owned_by_you(stop->node) &&
		    rights_clear_link(stop->node->fd) == -1)
			settle_count(stop, UNSUITED, errno);
		return;
	}

	const enum outcome outcome = sweep->judge->accountless
	    ? RIGHTS_FAILED
	    : write_rights(stop, keep);

	stop->exposed = outcome == RIGHTS_FAILED;
	settle_observe(stop, outcome);
}

void
settle_observe(const struct stop *stop, enum outcome outcome)
{
	struct sweep *sweep = stop->sweep;

	if (sweep->observe == NULL)
		return;
	pthread_mutex_lock(&sweep->mutex);
	sweep->observe(&(struct sighting){ stop->node, &stop->ruling,
			   stop->rights, stop->guard, outcome },
	    sweep->context);
	pthread_mutex_unlock(&sweep->mutex);
}

void
settle_inherit(struct stop *stop)
{
	if ((stop->inherit == ACCESS_WRITE && !stop->unwatched) ||
	    stop->ruling.access < ACCESS_READ || stop->sweep->dry)
		return;
	read_rights(stop);
	if (owned_by_runner(stop->node))
		ask_to_hand_down(stop, true);
	else if (owned_by_you(stop->node) && stop->rights != NULL)
		apply(stop, wish_for(stop, true));
}
