#include <fcntl.h>
#include <string.h>

#include "access/undo/checkouts.h"
#include "access/undo/difference.h"
#include "access/undo/git_paths.h"
#include "access/undo/refs.h"
#include "base/file.h"
#include "base/path.h"
#include "git/folder.h"

static bool
is_near(
    const char *path, const struct backup *backup, const struct event *event)
{
	return path != NULL &&
	    (paths_overlap(path, backup->project) ||
		(event->repository != NULL &&
		    paths_overlap(path, event->repository)));
}

/* This takes no lock, since two undos would wait for each other. */
static bool
ran_meanwhile(
    const char *project, const struct backup *backup, const struct event *event)
{
	AUTO_FREE char *path = backup_path(project);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct timeline timeline = { 0 };
	bool found = false;

	if (fd == -1 || timeline_load(&timeline, fd, path) == -1)
		return false;
	for (size_t i = 0; i < timeline.count && !found; i++) {
		const struct event *other = &timeline.items[i];

		found = (is_near(project, backup, event) ||
			    is_near(other->repository, backup, event)) &&
		    is_later(event->ended, other->began) &&
		    (other->range.after == 0 ||
			is_later(other->ended, event->began));
	}
	timeline_free(&timeline);
	return found;
}

char *
neighbour_of(const struct backup *backup, const struct event *event)
{
	AUTO_STRINGS struct strings projects = { 0 };

	backups_list(&projects);
	for (size_t i = 0; i < projects.count; i++)
		if (!equal(projects.items[i], backup->project) &&
		    ran_meanwhile(projects.items[i], backup, event))
			return xstrdup(projects.items[i]);
	return NULL;
}

/* Whether you have changed it, during the event or since. */
static bool
is_yours(const struct backup *backup, struct range range, const char *path)
{
	const struct history history = history_of(&backup->list, path);
	const struct version *now = version_at(history, backup->list.save);
	struct difference found;

	return (difference_of(backup, range, history, &found) && found.yours) ||
	    (now != NULL && !same_content(now, found.new) &&
		!same_content(now, found.old));
}

static void
add(struct table *paths, const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);
	AUTO_FREE char *log = format("%s/logs/%s", folder, name);

	table_set(paths, path, 1);
	table_set(paths, log, 1);
}

/* The folder with the refs, which a linked worktree shares. */
static char *
common_of(const char *own)
{
	AUTO_FREE char *parent = path_parent(own);

	return equal(path_name(parent), "worktrees") ? path_parent(parent)
						     : xstrdup(own);
}

/* git gc moves a branch from its own file into packed-refs. */
static bool
is_your_branch(const struct backup *backup, struct range range,
    const char *common, const char *branch)
{
	AUTO_FREE char *ref = path_join(common, branch);
	AUTO_FREE char *packed = path_join(common, "packed-refs");
	const struct version *loose =
	    version_at(history_of(&backup->list, ref), backup->list.save);

	return is_yours(backup, range, loose != NULL ? ref : packed);
}

static void
consider(const struct backup *backup, struct range range,
    const struct version *head, bool is_anothers, struct table *paths)
{
	AUTO_FREE char *own = path_parent(head->path);
	AUTO_FREE char *common = common_of(own);
	AUTO_FREE char *line = git_line(backup, head);
	const char *branch = line != NULL ? after(line, "ref: ") : NULL;

	if (!is_anothers && !is_yours(backup, range, head->path) &&
	    (branch == NULL || !is_your_branch(backup, range, common, branch)))
		return;
	for (const char *const *name =
		 WORDS("HEAD", "index", "gitdir", "commondir");
	     *name != NULL; name++)
		add(paths, own, *name);
	if (branch != NULL)
		add(paths, common, branch);
}

static char *
own_head(const struct backup *backup)
{
	AUTO_GIT_FOLDERS struct git_folders git = { 0 };

	return path_join(git_folders_find(backup->project, &git)
		? backup_name(backup, git.own)
		: ".git",
	    "HEAD");
}

/* The session could not see such a checkout, so its staging is your own. */
static void
add_outside_index(const struct backup *backup, const struct version *head,
    struct table *paths)
{
	AUTO_FREE char *own = path_parent(head->path);
	AUTO_FREE char *place = backup_place(backup, own);
	AUTO_FREE char *checkout = git_worktree_of(place);

	if (checkout != NULL ? path_within(checkout, backup->project) == NULL
			     : *own == '/')
		add(paths, own, "index");
}

/* A ref's log is appended to in place, so only the ref shows who moved it. */
static void
add_log(struct table *paths, const char *ref)
{
	const char *name = strstr(ref, "/refs/");

	if (name == NULL)
		return;

	AUTO_FREE char *folder = xstrndup(ref, (size_t)(name - ref));

	add(paths, folder, name + 1);
}

void
checkouts_in_use(
    const struct backup *backup, const struct event *event, struct table *paths)
{
	AUTO_FREE char *neighbour = neighbour_of(backup, event);
	AUTO_FREE char *ours = own_head(backup);
	struct history history;

	for (size_t at = 0; history_next(&backup->list, &at, &history);) {
		const struct version *left =
		    version_at(history, event->range.after);

		if (left == NULL || git_folder_length(left->path) == 0)
			continue;
		if (version_has(left, MARK_YOURS) &&
		    left->from > event->range.before)
			add_log(paths, left->path);
		if (!is_git_head(left->path))
			continue;

		const bool other = !equal(left->path, ours);

		consider(backup, event->range, left, other && neighbour != NULL,
		    paths);
		if (other && left->from <= event->range.before)
			add_outside_index(backup, left, paths);
	}
}
