#include <sys/acl.h>

#include <acl/libacl.h>
#include <errno.h>
#include <stddef.h>

#include "access/linux/fd_name.h"
#include "access/linux/libacl.h"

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

static int
import_entry(acl_entry_t from, struct acl *acl)
{
	acl_permset_t set;
	acl_tag_t type;
	unsigned tag = 0, perms = 0;
	uint32_t id = 0;

	if (acl_get_tag_type(from, &type) == -1 ||
	    acl_get_permset(from, &set) == -1)
		return -1;
	while (tag < TAG_OTHER && tags[tag] != type)
		tag++;
	for (unsigned bit = PERM_X; bit <= PERM_R; bit <<= 1)
		if (acl_get_perm(set, bit) == 1)
			perms |= bit;
	if (tag == TAG_USER || tag == TAG_GROUP) {
		id_t *qualifier = acl_get_qualifier(from);

		if (qualifier == NULL)
			return -1;
		id = *qualifier;
		acl_free(qualifier);
	}
	acl_put(acl, tag, id, perms);
	return 0;
}

int
acl_load(int fd, enum acl_kind kind, struct acl *acl)
{
	AUTO_ACL acl_t native = acl_get_file(fd_name(fd).text, types[kind]);
	acl_entry_t entry;
	int more;

	acl->count = 0;
	if (native == NULL)
		return -1;
	if (acl_entries(native) > ACL_ENTRIES_MAX) {
		errno = E2BIG;
		return -1;
	}
	for (int which = ACL_FIRST_ENTRY;
	     (more = acl_get_entry(native, which, &entry)) == 1;
	     which = ACL_NEXT_ENTRY)
		if (import_entry(entry, acl) == -1)
			return -1;
	return more;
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
acl_store(int fd, enum acl_kind kind, const struct acl *acl)
{
	if (acl->count == 0)
		return acl_delete_def_file(fd_name(fd).text);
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
	return acl_set_file(fd_name(fd).text, types[kind], native);
}
