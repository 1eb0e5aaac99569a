#include <errno.h>
#include <pthread.h>

#include "access/acl/linux/originals.h"
#include "base/say.h"
#include "base/state.h"
#include "base/text.h"

/* "TAG:ID:PERMS" for each entry, as numbers, with commas between. */
static char *
to_text(const struct acl *acl)
{
	AUTO_STRINGS struct strings entries = { 0 };

	for (size_t i = 0; i < acl->count; i++)
		strings_addf(&entries, "%u:%u:%u", acl->entries[i].tag,
		    acl->entries[i].id, acl->entries[i].perms);
	return strings_join(&entries, ",");
}

static bool
from_text(const char *text, struct acl *acl)
{
	AUTO_STRINGS struct strings fields = { 0 };
	uint64_t tag, id, perms;

	strings_split(&fields, text, ":,");
	acl->count = 0;
	for (size_t i = 0; i < fields.count; i += 3) {
		if (i + 3 > fields.count || acl->count == ACL_ENTRIES_MAX ||
		    !parse_number(fields.items[i], TAG_OTHER, &tag) ||
		    !parse_number(fields.items[i + 1], UINT32_MAX, &id) ||
		    !parse_number(fields.items[i + 2], PERM_RWX, &perms))
			return say_error(
			    "damaged state: %s is not an ACL", text);
		acl_put(acl, (enum tag)tag, (uint32_t)id, (unsigned)perms);
	}
	return true;
}

static char *
key_for(ino_t inode, enum acl_kind kind, const struct acl *ours)
{
	AUTO_FREE char *text = to_text(ours);

	return format("%ju %s %s", (uintmax_t)inode,
	    kind == ACL_OWN ? "access" : "default", text);
}

static const char *
saved(const struct originals *originals, const char *key)
{
	return json_string_value(json_object_get(originals->saved, key));
}

int
original_recall(const struct originals *originals, ino_t inode,
    enum acl_kind kind, struct acl *acl)
{
	if (json_object_size(originals->saved) == 0)
		return 0;

	AUTO_FREE char *key = key_for(inode, kind, acl);
	const char *text = saved(originals, key);

	if (text == NULL)
		return 0;
	if (from_text(text, acl))
		return 1;
	errno = EBADMSG;
	return -1;
}

bool
original_keep(const struct originals *originals, ino_t inode,
    enum acl_kind kind, const struct acl *ours, const struct acl *original)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	AUTO_FREE char *key = key_for(inode, kind, ours);
	AUTO_FREE char *text = to_text(original);
	const char *known = saved(originals, key);

	if (originals->unsaved == NULL || (known != NULL && equal(known, text)))
		return true;
	pthread_mutex_lock(&mutex);
	json_put(originals->unsaved, key, json_string(text));
	pthread_mutex_unlock(&mutex);
	return false;
}
