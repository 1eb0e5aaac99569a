#include <fcntl.h>

#include "access/git_folder.h"
#include "access/git_guard.h"
#include "access/git_spare.h"
#include "base/file.h"
#include "base/path.h"
#include "base/user.h"

static bool
has(int folder, const char *name, struct stat *st)
{
	return fstatat(folder, name, st, AT_SYMLINK_NOFOLLOW) == 0;
}

/* NULL unless it is a linked worktree. Those of a bare repository have none. */
static char *
main_checkout(const char *top)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };

	return git_folders_find(top, &folders) &&
		!equal(folders.own, folders.common) &&
		equal(path_name(folders.common), ".git")
	    ? path_parent(folders.common)
	    : NULL;
}

/* A submodule, or a build's clone: in a checkout, and never committed in. */
static bool
is_download(const char *top, const char *project)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_FREE char *git = path_join(project, ".git");

	if (!exists(git) || !git_folders_find(top, &folders) ||
	    !equal(folders.own, folders.common))
		return false;

	AUTO_FREE char *message = path_join(folders.own, "COMMIT_EDITMSG");

	return !exists(message);
}

static bool
is_spare_top(const struct node *top, const char *project)
{
	struct stat st;

	if (!has(top->fd, ".git", &st))
		return false;
	if (find_runner() != NULL && st.st_uid == runner()->uid)
		return true;

	AUTO_FREE char *checkout = main_checkout(top->path);

	return checkout != NULL || is_download(top->path, project);
}

/* The innermost. No folder in a repository counts as one. */
static const struct node *
spare_top(const struct suspect *suspect)
{
	const struct node *found = NULL;

	for (const struct node *top = suspect->node->parent;
	     path_below(top->path, suspect->project); top = top->parent)
		if (node_is(top, ".git"))
			found = NULL;
		else if (found == NULL && is_spare_top(top, suspect->project))
			found = top;
	return found;
}

static bool
is_spare_record(const struct node *node, const char *project)
{
	if (git_part(node) == GIT_NOTHING || node_is(node, ".git") ||
	    !git_is_record(node->parent) ||
	    !has(node->parent->fd, "commondir", &(struct stat){ 0 }))
		return false;

	AUTO_FREE char *top = git_worktree_of(node->parent->path);

	return top == NULL || path_below(top, project);
}

/* Without an account, only the pin keeps a session from writing a file. */
bool
git_is_spare(const struct suspect *suspect)
{
	const struct node *node = suspect->node;
	/* git mv rewrites a submodule's. */
	const bool inner_pointer = !is_folder(node) && node_is(node, ".git") &&
	    path_below(node->parent->path, suspect->project);

	return !suspect->judge->accountless &&
	    (inner_pointer || spare_top(suspect) != NULL ||
		is_spare_record(node, suspect->project));
}

char *
git_spare_original(const struct suspect *suspect, const char **name)
{
	const struct node *top = spare_top(suspect);

	if (top == NULL || suspect->judge->accountless)
		return NULL;

	AUTO_FREE char *checkout = main_checkout(top->path);

	*name = path_within(suspect->node->path, top->path);
	return path_join(
	    checkout != NULL && path_within(checkout, suspect->project) != NULL
		? checkout
		: suspect->project,
	    *name);
}
