#include "access/watch/changes.h"
#include "base/path.h"
#include "git/parts.h"

void
changes_add(struct changes *changes, const char *path, enum change change)
{
	const int64_t known = table_get(&changes->kinds, path);

	if (known == 0)
		strings_add(&changes->paths, path);
	table_set(&changes->kinds, path, known | change | CHANGE_SEEN);
}

void
changes_free(struct changes *changes)
{
	strings_free(&changes->paths);
	table_free(&changes->kinds);
}

void
changes_add_child(struct changes *changes, const char *folder, const char *name,
    enum change change)
{
	AUTO_FREE char *path = path_join(folder, name);

	changes_add(changes, path, change);
}

void
changes_add_arrival(struct changes *changes, const char *folder,
    const char *name, bool is_folder, bool renamed)
{
	const enum change of_file = renamed ? CHANGE_RENAMED : CHANGE_SEEN;

	changes_add_child(
	    changes, folder, name, is_folder ? CHANGE_TREE : of_file);
	if (git_may_make_repository(name))
		for (const char *const *part = git_part_names; *part != NULL;
		     part++)
			changes_add_child(changes, folder, *part, CHANGE_TREE);
}
