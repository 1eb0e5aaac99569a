#include <errno.h>
#include <unistd.h>

#include "access/acl/linux/libacl.h"
#include "access/acl/linux/originals.h"
#include "access/acl/rights.h"
#include "base/linux/fd_name.h"
#include "base/memory.h"

struct rights {
	struct acl_file file;
	struct stat st;
	struct acl acls[ACL_KINDS];
	bool outdated[ACL_KINDS]; /* on disk it names the former ids */
};

static struct ids ids, former;
static mode_t creation_mask;

bool
rights_between(uid_t person, uid_t runner, gid_t runner_group)
{
	ids = former = (struct ids){ person, runner, runner_group };
	creation_mask = umask(0);
	umask(creation_mask);
	return true;
}

void
rights_formerly(uid_t runner, gid_t runner_group)
{
	former = (struct ids){ ids.person, runner, runner_group };
}

bool
rights_supported(int fd)
{
	struct acl acl;

	return acl_load((struct acl_file){ fd, false }, 0, ACL_OWN, &acl) ==
	    0 ||
	    errno != EOPNOTSUPP;
}

static int
load(struct rights *rights, enum acl_kind kind)
{
	struct acl *acl = &rights->acls[kind];

	if (acl_load(rights->file, rights->st.st_mode, kind, acl) == -1)
		return -1;
	rights->outdated[kind] = acl_renumber(acl, &former, &ids);
	return 0;
}

struct rights *
rights_read(int fd, const struct stat *st)
{
	/* Your own files are only ever held by O_PATH, so skip that call. */
	const struct acl_file file = { fd,
		(S_ISDIR(st->st_mode) || st->st_uid != ids.person) &&
		    fd_is_open(fd) };
	struct rights *rights = xreallocarray(NULL, 1, sizeof(*rights));

	rights->file = file;
	rights->st = *st;
	rights->acls[ACL_INHERITED].count = 0;
	rights->outdated[ACL_INHERITED] = false;
	if (load(rights, ACL_OWN) == 0 &&
	    (!S_ISDIR(st->st_mode) || load(rights, ACL_INHERITED) == 0))
		return rights;
	free_pointer(&rights);
	return NULL;
}

static enum access
entry_in(const struct acl *acl)
{
	const int perms = acl_perms(acl, TAG_USER, ids.runner);

	if (perms == -1)
		return acl_perms(acl, TAG_GROUP, ids.runner_group) == -1
		    ? ACCESS_NONE
		    : ACCESS_PENDING;
	if (perms & PERM_W)
		return ACCESS_WRITE;
	if (perms & PERM_R)
		return ACCESS_READ;
	return perms != 0 ? ACCESS_TRAVERSE : ACCESS_DENY;
}

enum access
rights_entry(const struct rights *rights)
{
	return entry_in(&rights->acls[ACL_OWN]);
}

enum access
rights_inherit(const struct rights *rights)
{
	return entry_in(&rights->acls[ACL_INHERITED]);
}

bool
rights_inherited(const struct rights *rights)
{
	return rights_entry(rights) != ACCESS_NONE &&
	    acl_perms(&rights->acls[ACL_OWN], TAG_USER, ids.person) != -1;
}

/* The seal is an entry that gives the runner's group nothing. */
static bool
has_seal(const struct acl *acl)
{
	return acl_perms(acl, TAG_GROUP, ids.runner_group) != -1;
}

bool
rights_sealed(const struct rights *rights)
{
	return has_seal(&rights->acls[ACL_OWN]) &&
	    rights_entry(rights) != ACCESS_WRITE;
}

int
rights_effective(const struct rights *rights)
{
	if (rights->st.st_uid == ids.runner)
		return (int)(rights->st.st_mode >> 6) & PERM_RWX;
	return (int)acl_effective(
	    &rights->acls[ACL_OWN], ids.runner, ids.runner_group);
}

static void
strip(enum acl_kind kind, struct acl *acl)
{
	(kind == ACL_OWN ? acl_strip : acl_strip_default)(acl, &ids);
}

mode_t
rights_mode(const struct rights *rights)
{
	struct acl plain = rights->acls[ACL_OWN];
	mode_t group = PERM_RWX, other = rights->st.st_mode & S_IRWXO;

	acl_strip(&plain, &ids);
	for (size_t i = 0; i < plain.count; i++) {
		const struct entry *entry = &plain.entries[i];

		if (entry->tag != TAG_OWNER && entry->tag != TAG_OTHER)
			group &= entry->perms;
		if (entry->tag == TAG_USER || entry->tag == TAG_GROUP)
			other &= entry->perms;
	}
	return (rights->st.st_mode & ~(mode_t)(S_IRWXG | S_IRWXO)) |
	    group << 3 | other;
}

bool
rights_private(const struct rights *rights)
{
	if (rights->st.st_mode & S_IRWXO)
		return false;

	struct acl plain = rights->acls[ACL_OWN];

	acl_strip(&plain, &ids);
	return acl_perms(&plain, TAG_MASK, 0) == 0 ||
	    (plain.count == 3 && acl_perms(&plain, TAG_OWNING_GROUP, 0) == 0);
}

bool
rights_admit_others(const struct rights *rights, bool group_is_private)
{
	struct acl plain = rights->acls[ACL_OWN];

	acl_strip(&plain, &ids);
	if (group_is_private)
		acl_put(&plain, TAG_OWNING_GROUP, 0, 0);
	return (acl_others_perms(&plain) & PERM_X) != 0;
}

static unsigned
perms_for(enum access access)
{
	static const unsigned perms[] = { [ACCESS_TRAVERSE] = PERM_X,
		[ACCESS_READ] = PERM_RX,
		[ACCESS_WRITE] = PERM_RWX };

	return perms[access];
}

/*
 * The runner never gets more than the owner has, and gets nothing on a folder
 * that the owner cannot list and search.
 */
static unsigned
perms_on(const struct rights *rights, enum access access)
{
	const unsigned owner = (rights->st.st_mode >> 6) & PERM_RWX;

	if (S_ISDIR(rights->st.st_mode) && (owner & PERM_RX) != PERM_RX)
		return 0;
	return perms_for(access) & owner;
}

static bool
wants_seal(const struct wish *wish, enum acl_kind kind)
{
	if (kind == ACL_OWN)
		return wish->sealed && wish->self != ACCESS_NONE;
	return wish->inherit == ACCESS_PENDING ||
	    (wish->inherit == ACCESS_READ &&
		(wish->self == ACCESS_WRITE || wish->sealed));
}

/*
 * Whether the ACL already gives what is wished. An inherited entry may have
 * bits that the mask cancels, but none that the wish does not allow.
 */
static bool
satisfied(
    const struct rights *rights, enum acl_kind kind, const struct wish *wish)
{
	const enum access access = kind == ACL_OWN ? wish->self : wish->inherit;
	const struct acl *acl = &rights->acls[kind];
	const int entry = acl_perms(acl, TAG_USER, ids.runner);

	if (rights->outdated[kind] || has_seal(acl) != wants_seal(wish, kind))
		return false;
	if (kind == ACL_INHERITED || access == ACCESS_NONE)
		return entry_in(acl) == access;
	return entry != -1 && ((unsigned)entry & ~perms_for(access)) == 0 &&
	    acl_effective(acl, ids.runner, ids.runner_group) ==
	    perms_on(rights, access);
}

static void
hand_down(struct acl *acl, const struct wish *wish)
{
	const enum access access = wish->inherit;
	const mode_t withheld = creation_mask | (wish->secluded ? S_IRWXO : 0);

	if (acl->count == 0)
		acl_of_mode(acl, (~withheld & ACCESSPERMS) | S_IRWXU);
	acl_drop_ours(acl, &ids);
	acl_give(acl, TAG_USER, ids.person, PERM_RWX);
	if (access != ACCESS_PENDING)
		acl_give(acl, TAG_USER, ids.runner, perms_for(access));
}

/*
 * When an owner outside the file's group sets an ACL, the kernel clears the
 * setgid bit, and that owner cannot set it again.
 */
static bool
would_lose_setgid(const struct stat *st)
{
	if ((st->st_mode & S_ISGID) == 0 || geteuid() == 0 ||
	    getegid() == st->st_gid)
		return false;

	const int room = getgroups(0, NULL);
	AUTO_FREE gid_t *groups =
	    xcalloc(room > 0 ? (size_t)room : 0, sizeof(gid_t));

	for (int i = getgroups(room, groups); i > 0; i--)
		if (groups[i - 1] == st->st_gid)
			return false;
	return true;
}

/*
 * Finds the ACL that the file would have without us. A kept original is looked
 * up by the exact ACL that we wrote over it, former ids included.
 */
static int
without_ours(const struct rights *rights, enum acl_kind kind,
    const struct originals *originals, struct acl *plain)
{
	*plain = rights->acls[kind];
	if (rights->outdated[kind])
		acl_renumber(plain, &ids, &former);

	const int recalled =
	    original_recall(originals, rights->st.st_ino, kind, plain);

	if (recalled != 0)
		return recalled;
	*plain = rights->acls[kind];
	strip(kind, plain);
	return 0;
}

static enum outcome
apply(const struct rights *rights, enum acl_kind kind, const struct wish *wish,
    const struct originals *originals)
{
	const enum access access = kind == ACL_OWN ? wish->self : wish->inherit;
	const ino_t inode = rights->st.st_ino;
	struct acl plain;

	if (satisfied(rights, kind, wish))
		return RIGHTS_SAME;
	if (access != ACCESS_NONE && would_lose_setgid(&rights->st)) {
		errno = EPERM;
		return RIGHTS_FAILED;
	}
	if (originals == NULL)
		return RIGHTS_CHANGED;
	if (without_ours(rights, kind, originals, &plain) == -1)
		return RIGHTS_FAILED;

	struct acl wanted = plain;

	if (access != ACCESS_NONE && kind == ACL_OWN)
		acl_give(
		    &wanted, TAG_USER, ids.runner, perms_on(rights, access));
	else if (access != ACCESS_NONE) {
		wanted = rights->acls[kind];
		hand_down(&wanted, wish);
	}
	if (wants_seal(wish, kind))
		acl_give(&wanted, TAG_GROUP, ids.runner_group, 0);

	struct acl undone = wanted;

	strip(kind, &undone);
	if (!acl_same(&undone, &plain) &&
	    !original_keep(originals, inode, kind, &wanted, &plain))
		return RIGHTS_WAITING;
	return acl_store(rights->file, kind, &wanted) == 0 ? RIGHTS_CHANGED
							   : RIGHTS_FAILED;
}

enum outcome
rights_apply(const struct rights *rights, struct wish wish,
    const struct originals *originals)
{
	if (wish.sparing &&
	    (rights->st.st_mode & S_IRWXO) == perms_on(rights, wish.self))
		wish.self = wish.inherit = ACCESS_NONE;

	const enum outcome own = apply(rights, ACL_OWN, &wish, originals);

	if (own == RIGHTS_FAILED || !S_ISDIR(rights->st.st_mode))
		return own;

	const enum outcome inherited =
	    apply(rights, ACL_INHERITED, &wish, originals);

	return inherited == RIGHTS_FAILED || inherited > own ? inherited : own;
}

int
rights_hand_down(const struct rights *rights, enum access access,
    const struct originals *originals)
{
	const struct wish wish = {
		.self = ACCESS_WRITE, .inherit = access, .secluded = true
	};

	return apply(rights, ACL_INHERITED, &wish, originals) == RIGHTS_FAILED
	    ? -1
	    : 0;
}

int
rights_start(int fd, mode_t mode, struct wish wish)
{
	const struct acl_file file = { fd, true };
	struct acl acl;

	acl_of_mode(&acl, mode);
	if (wish.self != ACCESS_NONE)
		acl_give(&acl, TAG_USER, ids.runner,
		    perms_for(wish.self) & (mode >> 6));
	if (wants_seal(&wish, ACL_OWN))
		acl_give(&acl, TAG_GROUP, ids.runner_group, 0);
	if (acl_store(file, ACL_OWN, &acl) == 0)
		return 0;
	return errno == EOPNOTSUPP ? fchmod(fd, mode) : -1;
}

static int
store_if_changed(const struct rights *rights, const struct acl *acl)
{
	return acl_same(acl, &rights->acls[ACL_OWN])
	    ? 0
	    : acl_store(rights->file, ACL_OWN, acl);
}

static unsigned
perms_to_share(const struct rights *rights)
{
	const mode_t mode = rights->st.st_mode;

	return ((mode >> 6) & PERM_RWX) | (S_ISDIR(mode) ? PERM_RX : 0);
}

bool
rights_shared(const struct rights *rights)
{
	const unsigned yours =
	    acl_effective(&rights->acls[ACL_OWN], ids.person, (gid_t)-1);

	return (perms_to_share(rights) & ~yours) == 0;
}

int
rights_share(const struct rights *rights, bool all)
{
	struct acl acl = rights->acls[ACL_OWN];
	const unsigned own = (rights->st.st_mode >> 6) & PERM_RWX;

	/* acl_strip() removes the person's entry only if the runner has one. */
	if (entry_in(&acl) == ACCESS_NONE)
		acl_give(&acl, TAG_USER, ids.runner, own);
	acl_give(&acl, TAG_USER, ids.person,
	    all && S_ISDIR(rights->st.st_mode) ? PERM_RWX
					       : perms_to_share(rights));
	return store_if_changed(rights, &acl);
}

bool
rights_held(const struct rights *rights)
{
	const struct acl *acl = &rights->acls[ACL_OWN];

	return acl_perms(acl, TAG_USER, ids.person) == 0 &&
	    acl_effective(acl, ids.person, (gid_t)-1) == 0;
}

/* The owner's bits stay, since git records them. */
int
rights_hold(const struct rights *rights)
{
	struct acl acl = rights->acls[ACL_OWN];

	acl_put(&acl, TAG_OTHER, 0, 0);
	if (entry_in(&acl) == ACCESS_NONE)
		acl_give(&acl, TAG_USER, ids.runner, 0);
	acl_give(&acl, TAG_USER, ids.person, 0);
	return store_if_changed(rights, &acl);
}

bool
rights_read_only(const struct rights *rights)
{
	const struct acl *acl = &rights->acls[ACL_OWN];

	/* Without an entry, one of your groups might let you write. */
	if (acl_perms(acl, TAG_USER, ids.person) == -1)
		return (rights->st.st_mode & (S_IWGRP | S_IWOTH)) == 0;
	return (acl_effective(acl, ids.person, (gid_t)-1) & PERM_W) == 0;
}

int
rights_stop_writes(const struct rights *rights)
{
	struct acl acl = rights->acls[ACL_OWN];

	if (entry_in(&acl) == ACCESS_NONE)
		acl_give(&acl, TAG_USER, ids.runner, 0);
	acl_give(&acl, TAG_USER, ids.person,
	    rights_private(rights) ? 0 : perms_to_share(rights) & PERM_RX);
	return store_if_changed(rights, &acl);
}

int
rights_clear_link(int fd)
{
	(void)fd;
	return 0;
}

/* A mode of 0 empties the mask, and so overrules every entry. */
int
rights_shut(int fd)
{
	(void)fd;
	return 0;
}

/* Linux never needs these two, since O_PATH can hold any file. */
struct rights *
rights_read_at(int dir, const char *name)
{
	(void)dir;
	(void)name;
	errno = ENOSYS;
	return NULL;
}

int
rights_share_at(int dir, const char *name)
{
	(void)dir;
	(void)name;
	errno = ENOSYS;
	return -1;
}
