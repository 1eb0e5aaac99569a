#include <fcntl.h>

#include "access/acl/rights.h"
#include "access/judge/private_data.h"
#include "base/text.h"

/* PostgreSQL, GnuPG, and Tor's data and onion services. */
static const char *const marks[] = { "PG_VERSION", "private-keys-v1.d",
	"public-keys.d", "pubring.kbx", "trustdb.gpg",
	"cached-microdesc-consensus", "hs_ed25519_secret_key", NULL };

/* PostgreSQL alone lets its group read. */
static bool
is_private_enough(const struct node *node, const char *mark)
{
	AUTO_FREE struct rights *rights = rights_read(node->fd, &node->st);

	return equal(mark, "PG_VERSION") || (node->st.st_mode & S_IRWXG) == 0 ||
	    (rights != NULL && rights_private(rights));
}

bool
is_private_data(const struct node *node)
{
	struct stat st;

	if (!is_folder(node) || !owned_by_you(node) ||
	    (node->st.st_mode & S_IRWXO) != 0)
		return false;
	for (const char *const *name = marks; *name != NULL; name++)
		if (fstatat(node->fd, *name, &st, AT_SYMLINK_NOFOLLOW) == 0)
			return is_private_enough(node, *name);
	return false;
}

bool
marks_private_data(const char *name)
{
	return words_have(marks, name);
}
