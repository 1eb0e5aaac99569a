#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "git/config.h"
#include "git/folder.h"

char *
git_read(const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);

	return read_beneath(AT_FDCWD, path, GIT_CONFIG_MAX, NULL);
}

char *
git_setting(const char *folder, const char *name, const char *key)
{
	AUTO_FREE char *text = git_read(folder, name);
	AUTO_STRINGS struct strings pairs = git_config_pairs(text);
	const char *value = git_config_last(&pairs, key);

	return value != NULL ? xstrdup(value) : NULL;
}

static char *
resolve_from(const char *folder, const char *path)
{
	AUTO_FREE char *whole = path_from(folder, path);

	return path_resolve(whole);
}

/* Returns the path that a file of one line names after the prefix, or NULL. */
static char *
follow(const char *folder, const char *name, const char *prefix)
{
	AUTO_FREE char *text = git_read(folder, name);

	if (text == NULL || after(text, prefix) == NULL)
		return NULL;
	text[strcspn(text, "\r\n")] = '\0';
	return resolve_from(folder, after(text, prefix));
}

static bool
has_head(const char *folder)
{
	AUTO_FREE char *path = path_join(folder, "HEAD");
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_HANDLE);
	struct stat st;

	return fd != -1 && fstat(fd, &st) == 0 && S_ISREG(st.st_mode);
}

bool
git_folders_find(const char *top, struct git_folders *folders)
{
	AUTO_FREE char *pointed = follow(top, ".git", "gitdir: ");
	AUTO_FREE char *own =
	    pointed != NULL ? xstrdup(pointed) : path_join(top, ".git");
	AUTO_FREE char *parent = path_parent(own);

	if (!has_head(own))
		return false;
	folders->own = xstrdup(own);
	/*
	 * Go by where the folder lies, since "commondir" could name any folder.
	 */
	folders->common =
	    pointed != NULL && equal(path_name(parent), "worktrees")
	    ? path_parent(parent)
	    : xstrdup(own);
	return true;
}

char *
git_worktree_of(const char *own)
{
	AUTO_FREE char *pointer = follow(own, "gitdir", "");

	return pointer != NULL && equal(path_name(pointer), ".git")
	    ? path_parent(pointer)
	    : NULL;
}

static char *
submodule_of(const char *own)
{
	AUTO_FREE char *named = git_setting(own, "config", "core.worktree");

	return named != NULL ? resolve_from(own, named) : NULL;
}

bool
git_points_back(const struct git_folders *folders, const char *top)
{
	AUTO_FREE char *checkout = equal(folders->own, folders->common)
	    ? submodule_of(folders->own)
	    : git_worktree_of(folders->own);

	return has_head(folders->common) && checkout != NULL &&
	    equal(checkout, top);
}

void
git_folders_free(struct git_folders *folders)
{
	free_pointer(&folders->own);
	free_pointer(&folders->common);
}

/* This does not ask git, which would read a config that a session can write. */
char *
git_top_level(const char *folder)
{
	for (char *at = xstrdup(folder), *parent;; at = parent) {
		AUTO_FREE char *git = path_join(at, ".git");
		struct stat st;

		if (path_within(you()->home, at)) {
			free(at);
			return xstrdup(folder);
		}
		if (lstat(git, &st) == 0 && st.st_uid == you()->uid)
			return at;
		parent = path_parent(at);
		free(at);
	}
}
