#include <string.h>

#include "access/undo/git_paths.h"
#include "base/text.h"

size_t
git_folder_length(const char *path)
{
	if (*path == '/')
		return 1;
	if (after(path, ".git/") != NULL)
		return strlen(".git/");

	const char *git = strstr(path, "/.git/");

	return git != NULL ? (size_t)(git - path) + strlen("/.git/") : 0;
}

/* What follows the slash of the git folder, unless that is a ref or its log. */
static const char *
beside_refs(const char *path)
{
	const size_t length = git_folder_length(path);

	return length > 0 && strstr(path + length - 1, "/refs/") == NULL
	    ? path + length - 1
	    : "";
}

bool
is_git_object(const char *path)
{
	return strstr(beside_refs(path), "/objects/") != NULL;
}

bool
is_git_index(const char *path)
{
	return ends_with(beside_refs(path), "/index");
}

bool
is_git_head(const char *path)
{
	return ends_with(beside_refs(path), "/HEAD") &&
	    !ends_with(path, "/logs/HEAD");
}
