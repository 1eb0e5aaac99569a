#include <sys/acl.h>
#include <sys/xattr.h>

#include <endian.h>
#include <errno.h>
#include <stddef.h>

#include "access/acl/linux/libacl.h"
#include "base/linux/fd_name.h"

#define AUTO_ACL __attribute__((cleanup(free_acl)))

static const acl_tag_t tags[TAGS] = { ACL_USER_OBJ, ACL_USER, ACL_GROUP_OBJ,
	ACL_GROUP, ACL_MASK, ACL_OTHER };
static const acl_type_t types[ACL_KINDS] = { ACL_TYPE_ACCESS,
	ACL_TYPE_DEFAULT };

static void
free_acl(acl_t *acl)
{
	const int saved = errno;

	if (*acl != NULL)
		acl_free(*acl);
	errno = saved;
}

/*
 * This avoids acl_get_file(3), which looks the name up a second time for each
 * file that has no ACL. That took a fifth of the time of a grant.
 */
int
acl_load(struct acl_file file, mode_t mode, enum acl_kind kind, struct acl *acl)
{
	static const char *const names[ACL_KINDS] = { "system.posix_acl_access",
		"system.posix_acl_default" };
	struct {
		uint32_t version;
		struct {
			uint16_t tag, perms;
			uint32_t id;
		} entries[ACL_ENTRIES_MAX];
	} stored;
	const ssize_t size = file.open
	    ? fgetxattr(file.fd, names[kind], &stored, sizeof(stored))
	    : getxattr(
		  fd_name(file.fd).text, names[kind], &stored, sizeof(stored));

	acl->count = 0;
	if (size == -1 && errno == ENODATA && kind == ACL_OWN)
		acl_of_mode(acl, mode);
	if (size == -1)
		return errno == ENODATA ? 0 : -1;
	for (size_t i = 0; i < (size_t)size / sizeof(stored.entries[0]); i++) {
		unsigned tag = 0;

		while (tag < TAG_OTHER &&
		    tags[tag] != le16toh(stored.entries[i].tag))
			tag++;
		acl_put(acl, tag,
		    tag == TAG_USER || tag == TAG_GROUP
			? le32toh(stored.entries[i].id)
			: 0,
		    le16toh(stored.entries[i].perms));
	}
	return 0;
}

static int
export_entry(const struct entry *from, acl_t *native)
{
	const id_t id = from->id;
	acl_entry_t entry;
	acl_permset_t set;

	if (acl_create_entry(native, &entry) == -1 ||
	    acl_set_tag_type(entry, tags[from->tag]) == -1 ||
	    acl_get_permset(entry, &set) == -1 ||
	    acl_add_perm(set, from->perms) == -1)
		return -1;
	if (from->tag == TAG_USER || from->tag == TAG_GROUP)
		return acl_set_qualifier(entry, &id);
	return 0;
}

int
acl_store(struct acl_file file, enum acl_kind kind, const struct acl *acl)
{
	if (acl->count == 0)
		return acl_delete_def_file(fd_name(file.fd).text);
	if (acl->count > ACL_ENTRIES_MAX) {
		errno = E2BIG;
		return -1;
	}

	AUTO_ACL acl_t native = acl_init((int)acl->count);

	if (native == NULL)
		return -1;
	for (size_t i = 0; i < acl->count; i++)
		if (export_entry(&acl->entries[i], &native) == -1)
			return -1;
	if (kind == ACL_OWN && file.open)
		return acl_set_fd(file.fd, native);
	return acl_set_file(fd_name(file.fd).text, types[kind], native);
}
