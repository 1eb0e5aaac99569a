#include <sys/acl.h>
#include <sys/attr.h>
#include <sys/types.h>

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

#include "access/acl/darwin/filesec.h"

/* struct kauth_filesec, with room for every entry. */
struct security {
	uint32_t magic;
	struct uuid owner, group;
	struct aces aces;
};

/* What setattrlist(2) takes, and what getattrlist(2) gives after a length. */
struct request {
	attrreference_t reference;
	struct security security;
};

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
SAME(sizeof(struct security), KAUTH_FILESEC_SIZE(KAUTH_ACL_MAX_ENTRIES));
SAME(offsetof(struct security, aces.flags),
    offsetof(struct kauth_filesec, fsec_flags));
SAME(offsetof(struct ace, flags), offsetof(struct kauth_ace, ace_flags));
SAME(ACE_READ, ACL_READ_DATA);
SAME(ACE_WRITE, ACL_WRITE_DATA);
SAME(ACE_EXECUTE, ACL_EXECUTE);
SAME(ACE_DELETE, ACL_DELETE);
SAME(ACE_APPEND, ACL_APPEND_DATA);
SAME(ACE_DELETE_CHILD, ACL_DELETE_CHILD);
SAME(ACE_READ_ATTRIBUTES, ACL_READ_ATTRIBUTES);
SAME(ACE_WRITE_ATTRIBUTES, ACL_WRITE_ATTRIBUTES);
SAME(ACE_READ_XATTRS, ACL_READ_EXTATTRIBUTES);
SAME(ACE_WRITE_XATTRS, ACL_WRITE_EXTATTRIBUTES);
SAME(ACE_READ_SECURITY, ACL_READ_SECURITY);
SAME(ACE_WRITE_SECURITY, ACL_WRITE_SECURITY);
SAME(ACE_CHANGE_OWNER, ACL_CHANGE_OWNER);
SAME(ACE_SYNCHRONIZE, ACL_SYNCHRONIZE);
SAME(ACE_ALLOW, KAUTH_ACE_PERMIT);
SAME(ACE_DENY, KAUTH_ACE_DENY);
SAME(ACE_KIND, KAUTH_ACE_KINDMASK);
SAME(ACE_INHERITED, KAUTH_ACE_INHERITED);
SAME(ACE_TO_FILES, KAUTH_ACE_FILE_INHERIT);
SAME(ACE_TO_FOLDERS, KAUTH_ACE_DIRECTORY_INHERIT);
SAME(ACE_ONLY_INHERIT, KAUTH_ACE_ONLY_INHERIT);

static struct attrlist acl_alone = { .bitmapcount = ATTR_BIT_MAP_COUNT,
	.commonattr = ATTR_CMN_EXTENDED_SECURITY };

int
aces_load(int fd, struct aces *aces)
{
	acl_t acl = acl_get_fd_np(fd, ACL_TYPE_EXTENDED);
	struct security security = { 0 };

	if (acl == NULL && errno != ENOENT)
		return -1;
	if (acl != NULL) {
		const ssize_t size =
		    acl_copy_ext_native(&security, acl, sizeof(security));

		acl_free(acl);
		if (size == -1)
			return -1;
	}
	*aces = security.aces;
	return 0;
}

/* With no ACL, the kernel leaves all after the reference as it is. */
int
aces_load_at(int dir, const char *name, struct aces *aces)
{
	struct {
		uint32_t length;
		struct request found;
	} reply = { 0 };

	if (getattrlistat(dir, name, &acl_alone, &reply, sizeof(reply),
		FSOPT_NOFOLLOW) == -1)
		return -1;
	*aces = reply.found.security.aces;
	if (aces->count == KAUTH_FILESEC_NOACL)
		aces->count = 0;
	return 0;
}

/*
 * Returns the request's size. The kernel tells an empty ACL from none at all.
 */
static size_t
pack(struct request *request, const struct aces *aces)
{
	const uint32_t size = (uint32_t)KAUTH_FILESEC_SIZE(aces->count);

	*request = (struct request){ { sizeof(attrreference_t), size },
		{ .magic = KAUTH_FILESEC_MAGIC, .aces = *aces } };
	if (aces->count == 0 && (aces->flags & ~KAUTH_ACL_FLAGS_PRIVATE) == 0)
		request->security.aces.count = KAUTH_FILESEC_NOACL;
	return sizeof(attrreference_t) + size;
}

int
aces_store(int fd, const struct aces *aces)
{
	struct request request;
	const size_t size = pack(&request, aces);

	return fsetattrlist(fd, &acl_alone, &request, size, 0);
}

int
aces_store_at(int dir, const char *name, const struct aces *aces)
{
	struct request request;
	const size_t size = pack(&request, aces);

	return setattrlistat(
	    dir, name, &acl_alone, &request, size, FSOPT_NOFOLLOW);
}

int
flags_store_at(int dir, const char *name, uint32_t flags)
{
	struct attrlist flags_alone = { .bitmapcount = ATTR_BIT_MAP_COUNT,
		.commonattr = ATTR_CMN_FLAGS };

	return setattrlistat(
	    dir, name, &flags_alone, &flags, sizeof(flags), FSOPT_NOFOLLOW);
}
