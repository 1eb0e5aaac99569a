#include <string.h>

#include "access/acl/posix_acl.h"

static size_t
position(const struct acl *acl, enum tag tag, uint32_t id)
{
	size_t i = 0;

	while (i < acl->count &&
	    (acl->entries[i].tag < tag ||
		(acl->entries[i].tag == tag && acl->entries[i].id < id)))
		i++;
	return i;
}

int
acl_perms(const struct acl *acl, enum tag tag, uint32_t id)
{
	const size_t i = position(acl, tag, id);

	if (i == acl->count || acl->entries[i].tag != tag ||
	    acl->entries[i].id != id)
		return -1;
	return acl->entries[i].perms;
}

static unsigned
base(const struct acl *acl, enum tag tag)
{
	return (unsigned)acl_perms(acl, tag, 0) & PERM_RWX;
}

/* The group bits of the mode. */
static unsigned
mask_of(const struct acl *acl)
{
	return base(acl,
	    acl_perms(acl, TAG_MASK, 0) != -1 ? TAG_MASK : TAG_OWNING_GROUP);
}

void
acl_put(struct acl *acl, enum tag tag, uint32_t id, unsigned perms)
{
	const size_t i = position(acl, tag, id);

	if (acl_perms(acl, tag, id) == -1)
		memmove(&acl->entries[i + 1], &acl->entries[i],
		    (acl->count++ - i) * sizeof(struct entry));
	acl->entries[i] =
	    (struct entry){ (uint8_t)tag, (uint8_t)(perms & PERM_RWX), id };
}

static bool
drop(struct acl *acl, enum tag tag, uint32_t id)
{
	const size_t i = position(acl, tag, id);

	if (acl_perms(acl, tag, id) == -1)
		return false;
	memmove(&acl->entries[i], &acl->entries[i + 1],
	    (--acl->count - i) * sizeof(struct entry));
	return true;
}

void
acl_of_mode(struct acl *acl, mode_t mode)
{
	acl->count = 0;
	acl_put(acl, TAG_OWNER, 0, mode >> 6);
	acl_put(acl, TAG_OWNING_GROUP, 0, mode >> 3);
	acl_put(acl, TAG_OTHER, 0, mode);
}

bool
acl_same(const struct acl *a, const struct acl *b)
{
	for (size_t i = 0; i < a->count; i++)
		if (acl_perms(b, a->entries[i].tag, a->entries[i].id) !=
		    a->entries[i].perms)
			return false;
	return a->count == b->count;
}

unsigned
acl_effective(const struct acl *acl, uid_t uid, gid_t gid)
{
	int perms = acl_perms(acl, TAG_USER, uid);

	if (perms == -1)
		perms = acl_perms(acl, TAG_GROUP, gid);
	/* Under an empty mask the kernel does not look at the entries. */
	if (perms == -1 || mask_of(acl) == 0)
		return base(acl, TAG_OTHER);
	return (unsigned)perms & mask_of(acl);
}

static bool
is_masked(const struct entry *entry)
{
	return entry->tag >= TAG_USER && entry->tag <= TAG_GROUP;
}

/* The union of the entries that the mask limits. */
static unsigned
asked(const struct acl *acl)
{
	unsigned perms = 0;

	for (size_t i = 0; i < acl->count; i++)
		if (is_masked(&acl->entries[i]))
			perms |= acl->entries[i].perms;
	return perms;
}

unsigned
acl_others_perms(const struct acl *acl)
{
	return (asked(acl) & mask_of(acl)) | base(acl, TAG_OTHER);
}

static bool
has_named(const struct acl *acl)
{
	return acl->entries[position(acl, TAG_USER, 0)].tag == TAG_USER ||
	    acl->entries[position(acl, TAG_GROUP, 0)].tag == TAG_GROUP;
}

void
acl_give(struct acl *acl, enum tag tag, uint32_t id, unsigned perms)
{
	const unsigned before = mask_of(acl);
	unsigned mask = before | perms;

	if (mask == 0 && base(acl, TAG_OTHER) != 0)
		mask = PERM_R;
	for (size_t i = 0; i < acl->count; i++)
		if (is_masked(&acl->entries[i]))
			acl->entries[i].perms &= (uint8_t) ~(mask & ~before);
	acl_put(acl, tag, id, perms);
	acl_put(acl, TAG_MASK, 0, mask);
}

static bool
renumber(struct acl *acl, enum tag tag, uint32_t from, uint32_t to)
{
	const int perms = from != to ? acl_perms(acl, tag, from) : -1;

	if (perms == -1)
		return false;
	drop(acl, tag, from);
	acl_put(acl, tag, to, (unsigned)perms);
	return true;
}

bool
acl_renumber(struct acl *acl, const struct ids *from, const struct ids *to)
{
	const bool user = renumber(acl, TAG_USER, from->runner, to->runner);

	return renumber(acl, TAG_GROUP, from->runner_group, to->runner_group) ||
	    user;
}

bool
acl_drop_ours(struct acl *acl, const struct ids *ids)
{
	const bool user = drop(acl, TAG_USER, ids->runner);
	const bool group = drop(acl, TAG_GROUP, ids->runner_group);

	if (user || group)
		drop(acl, TAG_USER, ids->person);
	return user || group;
}

/*
 * On a file with an ACL, chmod(2) sets the mask where the person meant the
 * group. So the group gets each bit of the mask that no entry asks for. It also
 * gets what "other" has, unless the mask is still the one that we wrote, which
 * that of an inherited ACL never is.
 */
static unsigned
meant_for_group(const struct acl *acl, const struct ids *ids)
{
	const unsigned mask = mask_of(acl);
	unsigned perms = base(acl, TAG_OWNING_GROUP) | ~asked(acl);

	if (mask != asked(acl) || acl_perms(acl, TAG_USER, ids->person) != -1)
		perms |= base(acl, TAG_OTHER);
	return perms & mask;
}

void
acl_strip(struct acl *acl, const struct ids *ids)
{
	if (!has_named(acl))
		return;

	const unsigned group = meant_for_group(acl, ids);

	if (!acl_drop_ours(acl, ids))
		return;
	if (has_named(acl)) {
		acl_put(acl, TAG_MASK, 0, mask_of(acl) & asked(acl));
		return;
	}
	drop(acl, TAG_MASK, 0);
	acl_put(acl, TAG_OWNING_GROUP, 0, group);
}

void
acl_strip_default(struct acl *acl, const struct ids *ids)
{
	if (!acl_drop_ours(acl, ids))
		return;
	if (has_named(acl))
		acl_put(acl, TAG_MASK, 0, mask_of(acl) & asked(acl));
	else
		acl->count = 0;
}
