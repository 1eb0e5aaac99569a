#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/parts.h"
#include "git/repositories.h"
#include "git/session/monitor.h"
#include "git/skip.h"
#include "policy/sessions.h"

#define LOCK_REASON "a claude-safe session cannot see it\n"

void
plan_git_repository(struct plan *plan)
{
	AUTO_FREE char *repository =
	    plan->project != NULL ? git_outside(plan->project) : NULL;

	if (repository == NULL)
		return;

	AUTO_FREE char *quoted = shell_quote(plan->project);

	if (!plan->walls.account || git_is_granted(plan->project, repository)) {
		plan_tree(plan, repository, plan->writable);
		plan->repository = xstrdup(repository);
	} else
		warning(
		    "git will not work, as %s was not granted with the project; run: claude-safe-grant-access %s%s",
		    repository, plan->writable ? "" : "--read-only ", quoted);
}

void
git_monitor_begin(struct git_monitor *git, const struct plan *plan)
{
	*git = (struct git_monitor){ .plan = plan };
	/* A session that crashed has left its skip-worktree marks. */
	for (size_t i = 0; i < plan->trees.count; i++)
		git_skip_undo(plan->trees.items[i]);
}

void
git_monitor_start(struct git_monitor *git, struct timespec now)
{
	git->files.started = now;
}

static struct git_copy *
copy_in(struct git_monitor *git, const char *folder)
{
	for (size_t i = 0; i < git->copy_count; i++)
		if (equal(git->copies[i].folder, folder))
			return &git->copies[i];
	git->copies = xreallocarray(
	    git->copies, git->copy_count + 1, sizeof(struct git_copy));
	git->copies[git->copy_count] =
	    (struct git_copy){ .folder = xstrdup(folder) };
	return &git->copies[git->copy_count++];
}

/*
 * The config is read now, while the node is known to be this very file of
 * yours. A session could replace it later.
 */
static void
see_config(struct git_monitor *git, const struct node *node)
{
	AUTO_FREE char *text = node_text(node, GIT_CONFIG_MAX);

	if (text == NULL)
		return;

	struct git_copy *copy = copy_in(git, node->parent->path);

	free_pointer(&copy->newer);
	copy->newer = copy->base == NULL || !equal(copy->base, text)
	    ? xstrdup(text)
	    : NULL;
	copy->mode = node->st.st_mode;
}

void
git_monitor_observe(struct git_monitor *git, const struct result *seen)
{
	const struct ruling *ruling = seen->ruling;
	const struct node *node = seen->node;

	if (ruling->grant == NULL || ruling->grant->kind != GRANT_WRITE ||
	    ruling->inherited)
		return;
	git->files.reindexed |= equal(node->name, "index");
	if (ruling->access == ACCESS_DENY && seen->guard != GUARD_HELD) {
		git_files_add(&git->files, node->path,
		    owned_by_runner(node) ? HINDER_MADE : HINDER_DENIED,
		    is_folder(node));
		return;
	}
	if (ruling->access >= ACCESS_READ)
		git_files_open(&git->files, node->path);
	if (seen->guard > GUARD_WAITING &&
	    (S_ISLNK(node->st.st_mode) ||
		(seen->guard == GUARD_HELD && owned_by_you(node))))
		git_files_add(&git->files, node->path, HINDER_CLOSED, false);
	if (!S_ISREG(node->st.st_mode) || !owned_by_you(node))
		return;

	const enum git_part part = git_part(node);

	if (part == GIT_POINTER && equal(node->name, "gitdir"))
		strings_add_once(&git->worktrees, node->parent->path);
	if (seen->guard != GUARD_PINNED)
		return;
	if (part == GIT_CONFIG && equal(node->name, "config") &&
	    plan_mounts(git->plan))
		see_config(git, node);
	else if (part == GIT_NOTHING && strstr(node->path, ".git/") == NULL)
		git_files_add(&git->files, node->path, HINDER_GUARDED, false);
}

static void
lock_worktree(const char *folder)
{
	AUTO_FREE char *path = path_join(folder, "locked");
	AUTO_FREE char *reason = git_read(folder, "locked");
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, folder, O_HANDLE);

	if (reason == NULL &&
	    (fd == -1 ||
		replace_file(fd, "locked", LOCK_REASON, strlen(LOCK_REASON),
		    0644) == -1))
		warning_errno(
		    "git worktree prune could harm a worktree: %s", path);
}

static void
unlock_worktree(const char *folder)
{
	AUTO_FREE char *reason = git_read(folder, "locked");

	if (reason == NULL || !equal(reason, LOCK_REASON) ||
	    sessions_any(folder))
		return;

	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, folder, O_HANDLE);

	if (fd == -1 || unlinkat(fd, "locked", 0) == -1)
		warning_errno("run git worktree unlock: %s", folder);
}

/*
 * git prunes a worktree whose checkout it cannot see. A pin prevents that
 * without hindering your own git, so a lock is used only where there are no
 * mounts.
 */
static void
protect_worktree(
    const struct plan *plan, const char *folder, struct strings *pins)
{
	AUTO_FREE char *checkout = git_worktree_of(folder);

	if (checkout == NULL || plan_holds(plan, checkout) ||
	    access(checkout, F_OK) == -1)
		return;
	if (plan_mounts(plan))
		strings_add(pins, folder);
	else
		lock_worktree(folder);
}

void
git_monitor_update(struct git_monitor *git, struct strings *pins)
{
	for (size_t i = 0; i < git->copy_count; i++) {
		struct git_copy *copy = &git->copies[i];

		if (copy->newer != NULL)
			git_copy_update(copy, sessions_any(copy->folder));
	}
	for (size_t i = 0; i < git->worktrees.count; i++) {
		protect_worktree(git->plan, git->worktrees.items[i], pins);
		strings_add_once(&git->protected, git->worktrees.items[i]);
	}
	strings_free(&git->worktrees);
	git_files_update(&git->files, git->plan);
}

void
git_monitor_end(struct git_monitor *git)
{
	for (size_t i = 0; i < git->copy_count; i++)
		git_copy_end(
		    &git->copies[i], !sessions_any(git->copies[i].folder));
	for (size_t i = 0; i < git->protected.count; i++)
		unlock_worktree(git->protected.items[i]);
	for (size_t i = 0; i < git->plan->trees.count; i++)
		git_skip_undo(git->plan->trees.items[i]);
	git_files_report(&git->files, git->plan);
}
