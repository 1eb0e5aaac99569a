#include <string.h>
#include <unistd.h>

#include "access/acl/extended_acl.h"

#define WELL_KNOWN(last)                                                      \
	{                                                                     \
		{                                                             \
			0xab, 0xcd, 0xef, 0xab, 0xcd, 0xef, 0xab, 0xcd, 0xef, \
			    0xab, 0xcd, 0xef, 0, 0, 0, last                   \
		}                                                             \
	}

const struct uuid uuid_owner = WELL_KNOWN(0x0a);
const struct uuid uuid_everyone = WELL_KNOWN(0x0c);

enum {
	LOOKING = ACE_READ_ATTRIBUTES | ACE_READ_SECURITY,
	READING = ACE_READ | ACE_READ_XATTRS,
	WRITING =
	    ACE_WRITE | ACE_APPEND | ACE_WRITE_ATTRIBUTES | ACE_WRITE_XATTRS,
	OWNING = ACE_WRITE_SECURITY | ACE_CHANGE_OWNER,
	FOR_FOLDERS = ACE_EXECUTE | ACE_DELETE_CHILD,
	/*
	 * ACE_SYNCHRONIZE means nothing to the kernel. It marks the entry as
	 * ours.
	 */
	FULL = LOOKING | READING | WRITING | ACE_SYNCHRONIZE,
	/* The right "chown" lets the person take a file of the runner's. */
	PERSONS = FULL | ACE_CHANGE_OWNER,
	BARRED = ACE_READ | ACE_WRITE | ACE_APPEND | ACE_EXECUTE,

	TO_FOLDERS = ACE_TO_FOLDERS | ACE_ONLY_INHERIT,
	TO_FILES = ACE_TO_FILES | TO_FOLDERS,
};

static bool
is_for(const struct ace *ace, const struct uuid *who)
{
	return memcmp(&ace->who, who, sizeof(*who)) == 0;
}

static bool
is_kind(const struct ace *ace, uint32_t kind)
{
	return (ace->flags & ACE_KIND) == kind;
}

static bool
applies(const struct ace *ace)
{
	return (ace->flags & ACE_ONLY_INHERIT) == 0;
}

static bool
is_full(const struct ace *ace, const struct uuid *who)
{
	const uint32_t rights = ace->rights & ~(uint32_t)ACE_CHANGE_OWNER;

	return is_for(ace, who) && is_kind(ace, ACE_ALLOW) &&
	    (rights == FULL || rights == (FULL | FOR_FOLDERS));
}

static bool
is_hold(const struct ace *ace, const struct uuids *ids)
{
	return is_for(ace, &ids->person) && is_kind(ace, ACE_DENY) &&
	    applies(ace) && ace->rights == BARRED;
}

static bool
is_ours(const struct ace *ace, const struct uuids *ids)
{
	return is_for(ace, &ids->runner) || is_full(ace, &ids->person) ||
	    is_full(ace, &uuid_owner) || is_hold(ace, ids);
}

bool
aces_same(const struct aces *a, const struct aces *b)
{
	return a->count == b->count && a->flags == b->flags &&
	    memcmp(a->entries, b->entries, a->count * sizeof(struct ace)) == 0;
}

/*
 * The access that our entries give on this file or, with `handed_down', on the
 * folders that are made in it.
 */
static enum access
state_of(const struct aces *aces, const struct uuids *ids, bool handed_down)
{
	uint32_t allowed = 0, denied = 0;
	bool born_so = false;

	for (size_t i = 0; i < aces->count; i++) {
		const struct ace *ace = &aces->entries[i];

		if (handed_down ? !(ace->flags & ACE_TO_FOLDERS)
				: !applies(ace))
			continue;
		born_so |= is_full(ace, &uuid_owner);
		if (is_for(ace, &ids->runner))
			*(is_kind(ace, ACE_DENY) ? &denied : &allowed) |=
			    ace->rights;
	}
	if ((denied & ACE_READ) && born_so)
		return ACCESS_PENDING;
	if (denied & ACE_READ)
		return denied & ACE_EXECUTE ? ACCESS_DENY : ACCESS_TRAVERSE;
	if (denied & ACE_WRITE)
		return ACCESS_READ;
	return (allowed | denied) != 0 ? ACCESS_WRITE : ACCESS_NONE;
}

enum access
aces_entry(const struct aces *aces, const struct uuids *ids)
{
	return state_of(aces, ids, false);
}

enum access
aces_inherit(const struct aces *aces, const struct uuids *ids)
{
	return state_of(aces, ids, true);
}

bool
aces_inherited(const struct aces *aces, const struct uuids *ids)
{
	for (size_t i = 0; i < aces->count; i++)
		if (applies(&aces->entries[i]) &&
		    is_full(&aces->entries[i], &ids->person))
			return true;
	return false;
}

/*
 * A new file is sealed by the entry for its owner, which comes with each
 * inherited deny. Once we have rewritten its ACL, the seal is a deny of
 * ACE_SYNCHRONIZE.
 */
bool
aces_sealed(const struct aces *aces, const struct uuids *ids)
{
	for (size_t i = 0; i < aces->count; i++) {
		const struct ace *ace = &aces->entries[i];

		if (applies(ace) &&
		    (is_full(ace, &uuid_owner) ||
			(is_for(ace, &ids->runner) &&
			    ace->rights == ACE_SYNCHRONIZE)))
			return aces_entry(aces, ids) != ACCESS_WRITE;
	}
	return false;
}

/* Any further entry is the session's, and might keep a review from the file. */
bool
aces_held(const struct aces *aces, const struct uuids *ids)
{
	return aces->count == 1 && is_hold(&aces->entries[0], ids);
}

/* An inherited entry may be the session's, from a folder that it made. */
bool
aces_private(const struct aces *aces, const struct uuids *ids, mode_t mode)
{
	for (size_t i = 0; i < aces->count; i++) {
		const struct ace *ace = &aces->entries[i];

		if (applies(ace) && is_kind(ace, ACE_ALLOW) &&
		    (ace->rights & ACE_READ) && !(ace->flags & ACE_INHERITED) &&
		    !is_ours(ace, ids) && !is_for(ace, &ids->person))
			return false;
	}
	return (mode & (S_IRWXG | S_IRWXO)) == 0;
}

static bool
may(const struct aces *aces, const struct uuid *who, bool owner, uint32_t right,
    bool by_mode)
{
	for (size_t i = 0; i < aces->count; i++) {
		const struct ace *ace = &aces->entries[i];

		if (applies(ace) && (ace->rights & right) &&
		    (is_for(ace, who) || is_for(ace, &uuid_everyone) ||
			(owner && is_for(ace, &uuid_owner))))
			return is_kind(ace, ACE_ALLOW);
	}
	return by_mode;
}

int
aces_effective(
    const struct aces *aces, const struct uuid *who, mode_t mode, bool owner)
{
	const unsigned bits = owner ? mode >> 6 : mode;

	return (may(aces, who, owner, ACE_READ, bits & R_OK) ? R_OK : 0) |
	    (may(aces, who, owner, ACE_WRITE, bits & W_OK) ? W_OK : 0) |
	    (may(aces, who, owner, ACE_EXECUTE, bits & X_OK) ? X_OK : 0);
}

/* The count goes on past the end, so that an overflow shows. */
static void
keep(struct aces *aces, const struct ace *ace)
{
	if (aces->count < ACES_MAX)
		aces->entries[aces->count] = *ace;
	aces->count++;
}

/* Our entries are marked as inherited, so that cp -p leaves them out. */
static void
add(struct aces *aces, const struct uuid *who, uint32_t flags, uint32_t rights)
{
	if (rights != 0)
		keep(
		    aces, &(struct ace){ *who, flags | ACE_INHERITED, rights });
}

static unsigned
bits_for(enum access access)
{
	static const unsigned bits[] = { [ACCESS_TRAVERSE] = X_OK,
		[ACCESS_READ] = R_OK | X_OK,
		[ACCESS_WRITE] = R_OK | W_OK | X_OK };

	return bits[access];
}

/*
 * The runner never gets more than the owner has, and gets nothing on a folder
 * that the owner cannot list and search.
 */
static unsigned
bits_on(mode_t mode, enum access access)
{
	const unsigned owner = (mode & S_IRWXU) >> 6;

	if (S_ISDIR(mode) && (~owner & (R_OK | X_OK)) != 0)
		return 0;
	return bits_for(access) & owner;
}

static uint32_t
rights_of(unsigned bits, bool folder)
{
	return (bits & R_OK ? READING : 0) | (bits & X_OK ? ACE_EXECUTE : 0) |
	    (bits & W_OK ? WRITING | (folder ? ACE_DELETE_CHILD : 0) : 0);
}

/*
 * The runner is always denied the rights to change the ACL and the owner. A
 * deny that is handed down would also bind the runner on files that it makes
 * itself, so an allow for the owner comes first. Neither entry mentions
 * execution for files, since an allow would make them all look executable.
 */
static void
add_denies(
    struct aces *aces, const struct uuids *ids, mode_t mode, struct wish wish)
{
	const unsigned withheld = ~bits_for(wish.inherit);

	if (wish.self != ACCESS_NONE)
		add(aces, &ids->runner, ACE_DENY,
		    OWNING | rights_of(~bits_for(wish.self), S_ISDIR(mode)) |
			(wish.pinned ? ACE_DELETE : 0));
	if (wish.sealed && wish.self != ACCESS_NONE)
		add(aces, &ids->runner, ACE_DENY, ACE_SYNCHRONIZE);
	if (wish.inherit == ACCESS_NONE || wish.inherit == ACCESS_WRITE)
		return;
	add(aces, &uuid_owner, ACE_ALLOW | TO_FOLDERS, FULL | FOR_FOLDERS);
	add(aces, &uuid_owner, ACE_ALLOW | TO_FILES, FULL);
	add(aces, &ids->runner, ACE_DENY | TO_FOLDERS,
	    rights_of(withheld, true));
	add(aces, &ids->runner, ACE_DENY | TO_FILES,
	    rights_of(withheld & (R_OK | W_OK), false));
}

/*
 * An allow beats mode 0600, so new files get none for the runner: a new key
 * would be open. They go by their mode until they have been looked at.
 */
static void
add_allows(
    struct aces *aces, const struct uuids *ids, mode_t mode, struct wish wish)
{
	if (wish.self >= ACCESS_TRAVERSE)
		add(aces, &ids->runner, ACE_ALLOW,
		    LOOKING |
			rights_of(bits_on(mode, wish.self), S_ISDIR(mode)));
	if (wish.inherit >= ACCESS_READ)
		add(aces, &ids->runner, ACE_ALLOW | TO_FOLDERS,
		    LOOKING | rights_of(bits_for(wish.inherit), true));
	if (wish.inherit == ACCESS_NONE)
		return;
	add(aces, &ids->person, ACE_ALLOW | TO_FOLDERS, PERSONS | FOR_FOLDERS);
	add(aces, &ids->person, ACE_ALLOW | TO_FILES, PERSONS);
}

static bool
adopt(struct aces *aces, const struct aces *planned)
{
	if (planned->count > ACES_MAX)
		return false;
	*aces = *planned;
	return true;
}

/* Our denies go before any other allow, and our allows after any other deny. */
bool
aces_plan(
    struct aces *aces, const struct uuids *ids, mode_t mode, struct wish wish)
{
	struct aces planned = { .flags = aces->flags };
	const struct ace *ace = aces->entries, *end = ace + aces->count;

	if (wish.sparing && (mode & S_IRWXO) == bits_on(mode, wish.self))
		wish.self = wish.inherit = ACCESS_NONE;
	if (!S_ISDIR(mode))
		wish.inherit = ACCESS_NONE;
	for (; ace < end && (is_ours(ace, ids) || is_kind(ace, ACE_DENY));
	     ace++)
		if (!is_ours(ace, ids))
			keep(&planned, ace);
	add_denies(&planned, ids, mode, wish);
	for (; ace < end; ace++)
		if (!is_ours(ace, ids))
			keep(&planned, ace);
	add_allows(&planned, ids, mode, wish);
	return adopt(aces, &planned);
}

/* An entry that a folder has inherited counts both for it and for new files. */
bool
aces_hand_down(struct aces *aces, const struct uuids *ids, enum access access)
{
	const struct wish wish = { .inherit = access };
	struct aces planned = { .flags = aces->flags };

	add_denies(&planned, ids, S_IFDIR, wish);
	for (size_t i = 0; i < aces->count; i++) {
		struct ace ace = aces->entries[i];

		if (is_ours(&ace, ids) && !applies(&ace))
			continue;
		if (is_ours(&ace, ids))
			ace.flags &= ~(uint32_t)TO_FILES;
		keep(&planned, &ace);
	}
	add_allows(&planned, ids, S_IFDIR, wish);
	return adopt(aces, &planned);
}

bool
aces_share(struct aces *aces, const struct uuids *ids, bool folder)
{
	struct aces planned = { .flags = aces->flags };
	const uint32_t rights = PERSONS | (folder ? FOR_FOLDERS : 0);

	for (size_t i = 0; i < aces->count; i++) {
		const struct ace *ace = &aces->entries[i];

		if (is_kind(ace, ACE_DENY) && !is_for(ace, &ids->runner))
			break;
		if (applies(ace) && is_full(ace, &ids->person) &&
		    ace->rights == rights)
			return true;
	}
	add(&planned, &ids->person, ACE_ALLOW, rights);
	for (size_t i = 0; i < aces->count; i++)
		keep(&planned, &aces->entries[i]);
	return adopt(aces, &planned);
}

void
aces_hold(struct aces *aces, const struct uuids *ids)
{
	aces->count = 0;
	add(aces, &ids->person, ACE_DENY, BARRED);
}

void
aces_shut(struct aces *aces)
{
	struct aces kept = { .flags = aces->flags };

	for (size_t i = 0; i < aces->count; i++)
		if (!is_kind(&aces->entries[i], ACE_ALLOW))
			keep(&kept, &aces->entries[i]);
	*aces = kept;
}

static bool
is_handed_down(const struct ace *ace, const struct aces *above)
{
	const uint32_t onward = ACE_TO_FILES | ACE_TO_FOLDERS;

	for (size_t i = 0; i < above->count; i++) {
		const struct ace *source = &above->entries[i];

		if (is_for(source, &ace->who) &&
		    is_kind(source, ace->flags & ACE_KIND) &&
		    source->rights == ace->rights &&
		    (source->flags & onward) != 0 &&
		    (ace->flags & onward & ~source->flags) == 0)
			return true;
	}
	return false;
}

void
aces_weed(struct aces *aces, const struct uuids *ids, const struct aces *above)
{
	struct aces kept = { .flags = aces->flags };

	for (size_t i = 0; i < aces->count; i++)
		if (is_ours(&aces->entries[i], ids) ||
		    is_handed_down(&aces->entries[i], above))
			keep(&kept, &aces->entries[i]);
	*aces = kept;
}
