#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/handback.h"
#include "access/owner.h"
#include "access/private_key.h"
#include "access/settle.h"
#include "access/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define EXAMPLES_MAX 3
#define YOUNG_MS 300
#define YOUNG_SCRATCH_MS 2000

void
sweep_note(struct sweep *sweep, struct strings *list, const char *path)
{
	pthread_mutex_lock(&sweep->mutex);
	strings_add(list, path);
	pthread_mutex_unlock(&sweep->mutex);
}

static void
count(const struct stop *stop, enum tally tally, int error)
{
	struct sweep *sweep = stop->sweep;

	if (sweep->tallies[tally]++ >= EXAMPLES_MAX)
		return;

	AUTO_FREE char *example = error == 0
	    ? xstrdup(stop->node->path)
	    : format("%s (%s)", stop->node->path,
		  error == EBUSY ? "in use" : strerror(error));

	sweep_note(sweep, &sweep->examples[tally], example);
}

/* A change of mode goes by name here, so no session may be there to swap it. */
static void
reach_your_own(struct node *node)
{
	const mode_t mode = node->st.st_mode & ALLPERMS;
	const int dir = node->parent->fd;

	if ((mode & S_IRUSR) != 0 ||
	    fchmodat(dir, node->name, mode | S_IRUSR, AT_SYMLINK_NOFOLLOW) ==
		-1)
		return;
	node_reopen(node);
	if (fchmodat(dir, node->name, mode, AT_SYMLINK_NOFOLLOW) == -1)
		die_errno("%s", node->path);
	node->st.st_mode &= ~(mode_t)S_IRUSR;
}

void
settle_hold(struct stop *stop)
{
	const struct sweep *sweep = stop->sweep;
	struct node *node = stop->node;

	if (node->fd != -1 || sweep->dry || sweep->outside ||
	    !(is_folder(node) || S_ISREG(node->st.st_mode) ||
		S_ISLNK(node->st.st_mode)))
		return;
	if (owned_by_you(node) && sweep->alone && !sweep->judge->accountless)
		reach_your_own(node);
	else if (owned_by_runner(node) && owner_reach(node) == 0)
		node_reopen(node);
}

bool
settle_too_deep(const struct stop *stop)
{
	struct sweep *sweep = stop->sweep;

	if (stop->node->depth < DEPTH_MAX || !is_folder(stop->node))
		return false;

	AUTO_FREE char *example = format(
	    "%.200s... (folders are nested more than %d deep; remove them)",
	    stop->node->path, DEPTH_MAX);

	sweep_note(sweep, &sweep->closed, stop->node->path);
	if (sweep->tallies[FAILED]++ < EXAMPLES_MAX)
		sweep_note(sweep, &sweep->examples[FAILED], example);
	return true;
}

void
read_rights(struct stop *stop)
{
	const struct node *node = stop->node;

	free_pointer(&stop->rights);
	stop->rights = NULL;
	if (!S_ISLNK(node->st.st_mode) && !stop->sweep->judge->accountless)
		stop->rights = rights_read(node->fd, &node->st);
}

/* Whether it may still be a half-saved copy, about to replace another file. */
static bool
is_young(const struct node *node)
{
	const bool scratch = words_match(WORDS(".*", "*~*", "*[Tt][Mm][Pp]*",
					     "*.new", "*.lock", "sed??????"),
	    node->name);
	const struct timespec now = time_now();
	struct timespec birth = handle_birth(node->fd);

	if (birth.tv_sec == 0)
		birth = node->st.st_ctim;

	const int64_t age = (int64_t)(now.tv_sec - birth.tv_sec) * 1000 +
	    (now.tv_nsec - birth.tv_nsec) / 1000000;

	return age >= 0 && age < (scratch ? YOUNG_SCRATCH_MS : YOUNG_MS);
}

/* Beside a denied or guarded file, or empty and possibly meant to be private.
 */
static bool
was_born_closed(const struct stop *stop, enum access wanted)
{
	const enum access entry = rights_entry(stop->rights);

	return (entry >= ACCESS_PENDING && entry < wanted) ||
	    (stop->node->st.st_size == 0 &&
		(rights_effective(stop->rights) & W_OK) == 0);
}

static bool
is_denied(const struct stop *stop)
{
	return stop->ruling.access == ACCESS_DENY &&
	    stop->ruling.reason != BY_SHIELD;
}

/* An owner can undo any ACL, so what is denied cannot wait for the exit. */
static bool
wants_handback(const struct stop *stop)
{
	const struct node *node = stop->node;

	return !stop->sweep->dry && owned_by_runner(node) &&
	    (owned_by_you(node->parent) || owned_by_runner(node->parent)) &&
	    (stop->sweep->hand_back || is_denied(stop));
}

/* The group bits are the mask, which binds your entry. */
static bool
wants_sharing(const struct node *node)
{
	const mode_t mode = node->st.st_mode;

	return (S_ISREG(mode) || S_ISDIR(mode)) &&
	    (mode & (S_IRWXG | S_IRWXO)) != 0 &&
	    ((mode >> 3) & ~mode & S_IRWXG) != 0;
}

/* A private file may hold a key, which is not looked for until it is yours. */
static enum access
access_for_copy(const struct stop *stop)
{
	return stop->rights == NULL || rights_private(stop->rights)
	    ? ACCESS_NONE
	    : stop->ruling.access;
}

void
settle_owner(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	struct node *node = stop->node;
	int error = 0;

	if (wants_handback(stop)) {
		const struct terms terms = { stop->rights,
			access_for_copy(stop),
			is_denied(stop) && !sweep->alone && !is_young(node) };

		if ((stop->rights != NULL || S_ISLNK(node->st.st_mode)) &&
		    handback(node, &terms) == 0) {
			sweep->tallies[HANDED_BACK]++;
			read_rights(stop);
			return;
		}
		error = errno;
		if (error == EBUSY && is_denied(stop))
			sweep_note(sweep, &sweep->later, node->path);
	}
	if (!owned_by_runner(node) || (sweep->outside && error == 0) ||
	    error == ENOENT)
		return;
	count(stop, RUNNERS, error);
	if (!sweep->dry && !is_folder(node) && wants_sharing(node))
		owner_share(node);
}

void
settle_folder_owner(struct stop *stop)
{
	struct node *node = stop->node;

	if (wants_handback(stop))
		owner_open_folder(node);
	else if (owned_by_runner(node) && !stop->sweep->dry &&
	    !stop->sweep->outside && wants_sharing(node))
		owner_share(node);
}

/*
 * ssh-keygen asks for mode 0644 and counts on its umask, which our default ACL
 * overrides. Give the key the mode that it would have had without us.
 */
void
settle_new_key(struct stop *stop)
{
	struct node *node = stop->node;

	if (stop->sweep->dry || stop->rights == NULL ||
	    (node->st.st_mode & (S_IFMT | S_IRWXU | S_IRWXG)) !=
		(S_IFREG | 0640) ||
	    !rights_inherited(stop->rights) || !holds_ssh_key(node))
		return;
	if (handle_chmod(node->fd, 0600) == -1 ||
	    fstat(node->fd, &node->st) == -1)
		die_errno("%s", node->path);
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

/* Whether to leave a node of yours as it is, rather than open it. */
static bool
withheld(const struct stop *stop, enum access wanted)
{
	const struct node *node = stop->node;

	if (!is_folder(node) && !S_ISREG(node->st.st_mode))
		count(stop, SPECIAL, 0);
	else if (!all_names_inside(stop, wanted))
		count(stop, HARD_LINKED, 0);
	else if (stop->sweep->patient && !is_folder(node) &&
	    stop->guard == GUARD_NONE && was_born_closed(stop, wanted) &&
	    is_young(node))
		sweep_note(stop->sweep, &stop->sweep->later, node->path);
	else
		return false;
	return true;
}

static struct wish
wish_for(const struct stop *stop, bool keep)
{
	const struct ruling *ruling = &stop->ruling;
	struct wish wish = { ruling->access, ACCESS_NONE };

	if (wish.self == ACCESS_WRITE && stop->guard >= GUARD_CHECKED)
		wish.self = ACCESS_READ;
	wish.pinned = stop->guard == GUARD_HELD ||
	    (wish.self != ACCESS_WRITE &&
		(stop->guard != GUARD_CHECKED || wish.self < ACCESS_READ));
	if (wish.self >= ACCESS_READ) {
		const enum access most =
		    stop->unwatched ? ACCESS_PENDING : stop->inherit;

		wish.inherit = most < wish.self ? most : wish.self;
		wish.sparing = ruling->grant->kind == GRANT_TOOL;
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

	count(stop, unsuited && !must_go ? UNSUITED : FAILED, errno);
	return outcome;
}

static enum outcome
write_rights(const struct stop *stop, bool keep)
{
	const struct node *node = stop->node;
	const struct ruling *ruling = &stop->ruling;

	if (!owned_by_you(node) || stop->rights == NULL) {
		if (!owned_by_runner(node) &&
		    (ruling->access >= ACCESS_READ ||
			(ruling->access == ACCESS_NONE &&
			    stop->rights != NULL &&
			    rights_entry(stop->rights) != ACCESS_NONE)))
			count(stop, owned_by_you(node) ? UNSUITED : FOREIGN, 0);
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
			count(stop, UNSUITED, errno);
		return;
	}

	const enum outcome outcome = sweep->judge->accountless
	    ? RIGHTS_FAILED
	    : write_rights(stop, keep);

	stop->exposed = outcome == RIGHTS_FAILED;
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
	if (owned_by_you(stop->node) && stop->rights != NULL)
		apply(stop, wish_for(stop, true));
}

static void
lower(struct stop *folder, enum access most)
{
	enum access now = folder->inherit;

	while (now > most &&
	    !atomic_compare_exchange_weak(&folder->inherit, &now, most))
		continue;
}

static void
note_denial(const struct stop *stop, const char *path, const char *identity)
{
	const struct ruling *ruling = &stop->ruling;
	struct sweep *sweep = stop->sweep;
	const char *rule =
	    ruling->denial != NULL ? ruling->denial->rule : ruling->rule->text;

	pthread_mutex_lock(&sweep->mutex);
	denials_put(&sweep->denials,
	    &(struct denial){
		(char *)path, (char *)identity, (char *)rule, false });
	pthread_mutex_unlock(&sweep->mutex);
}

/* A link of yours named .env says that the file it leads to is a secret. */
static void
deny_target(const struct stop *stop)
{
	AUTO_FREE char *target = path_resolve(stop->node->path);
	const struct denial *known =
	    denial_at(&stop->sweep->judge->record.denials, target);

	if (!owned_by_you(stop->node) || stop->ruling.reason != BY_RULE ||
	    !path_below(target, stop->ruling.grant->path) ||
	    equal(target, stop->node->path) ||
	    record_grant(&stop->sweep->judge->record, target) != NULL)
		return;
	note_denial(stop, target, known != NULL ? known->identity : "");
	if (known == NULL)
		sweep_note(stop->sweep, &stop->sweep->again, target);
}

/* A read-only mount does not stop a connection to a server of yours. */
static bool
is_lent_socket(const struct stop *stop)
{
	const mode_t mode = stop->node->st.st_mode;

	return (S_ISSOCK(mode) || S_ISFIFO(mode)) &&
	    stop->sweep->judge->accountless &&
	    !stop->sweep->guards->in_session &&
	    loans_at(&stop->sweep->judge->record.loans,
		stop->ruling.grant->path) == stop->ruling.grant;
}

void
settle_notes(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;
	const struct ruling *ruling = &stop->ruling;
	const bool link = S_ISLNK(node->st.st_mode);

	if (ruling->grant == NULL || ruling->inherited)
		return;
	if (is_denied(stop)) {
		AUTO_FREE char *identity = node_identity(node);

		sweep->tallies[DENIED]++;
		lower(stop->above, ACCESS_PENDING);
		if (link)
			deny_target(stop);
		else if (ruling->reason == BY_RULE ||
		    ruling->reason == BY_RECORD)
			note_denial(stop, node->path, identity);
		if (!owned_by_runner(node))
			sweep_note(sweep,
			    &sweep->pins[stop->exposed ? PIN_MASK : PIN_READ],
			    node->path);
	} else if (stop->guard == GUARD_READ &&
	    stop->above->guard != GUARD_READ) {
		lower(stop->above, ACCESS_READ);
		sweep_note(sweep, &sweep->pins[PIN_READ], node->path);
	} else if (stop->guard == GUARD_HELD)
		sweep_note(sweep, &sweep->pins[PIN_HOLD], node->path);
	else if (is_lent_socket(stop))
		sweep_note(sweep, &sweep->pins[PIN_MASK], node->path);
}
