#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/undo/backup.h"
#include "access/undo/copies.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "policy/sessions.h"

#define BACKUPS "undo"
#define PROJECT "project"
#define DELETED ".deleted"

char *
backups_folder(void)
{
	return path_join(you()->state, BACKUPS);
}

char *
backup_path(const char *project)
{
	return format(
	    "%s/" BACKUPS "/%016" PRIx64, you()->state, hash_text(project));
}

/* The folder may be deleted while we wait for its lock. */
static int
lock_folder(const char *path)
{
	struct stat locked, named;

	for (;;) {
		AUTO_CLOSE int fd = make_beneath(
		    state_folder(), path_within(path, you()->state), 0700);
		AUTO_CLOSE int lock = fd != -1
		    ? openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)
		    : -1;

		if (lock != -1 && flock(lock, LOCK_EX | LOCK_NB) == -1)
			progress(
			    "waiting for another save or undo of this project");
		if (lock == -1 || flock(lock, LOCK_EX) == -1 ||
		    fstat(lock, &locked) == -1)
			return -1;
		progress_end();
		if (stat(path, &named) == 0 && same_file(&locked, &named))
			return steal_fd(&lock);
	}
}

bool
backup_open(struct backup *backup, const char *project)
{
	*backup = (struct backup){ .project = xstrdup(project),
		.path = backup_path(project) };
	if ((backup->fd = lock_folder(backup->path)) == -1 ||
	    (symlinkat(project, backup->fd, PROJECT) == -1 &&
		errno != EEXIST) ||
	    futimens(backup->fd, NULL) == -1 ||
	    timeline_load(&backup->timeline, backup->fd, backup->path) == -1)
		return say_error("%s: %s", backup->path, strerror(errno));
	return true;
}

/*
 * A save does not wait for its copies to reach the disk, so a power cut can
 * leave some short. The first save after each boot makes those again.
 */
static void
check_after_boot(struct backup *backup)
{
	struct versions *list = &backup->list;

	if (list->written >= time_now().tv_sec - now_ms() / 1000)
		return;
	for (size_t i = 0; i < list->count; i++) {
		struct version *version = &list->items[i];

		if (version->copy == 0 || version->until != 0)
			continue;

		AUTO_CLOSE int fd = copy_open(backup->fd, version);

		if (fd == -1)
			version->stamp = 0;
		backup->changed = true;
	}
}

bool
backup_load(struct backup *backup)
{
	if (versions_load(&backup->list, backup->fd) == -1)
		return errno == EILSEQ
		    ? say_error(
			  "%s/list is damaged, or from a newer claude-safe; upgrade, or move that folder away",
			  backup->path)
		    : say_error("%s/list: %s", backup->path, strerror(errno));
	/* A save that was killed has left copies that are in no list. */
	if (copy_exists(backup->fd, backup->list.last_copy + 1))
		copies_sweep(backup->fd, &backup->list);
	check_after_boot(backup);
	return true;
}

static bool
is_needed(const struct timeline *timeline, const struct version *version)
{
	for (size_t i = 0; i < timeline->count && version->until != 0; i++) {
		const struct range range = timeline->items[i].range;

		if (version->until > range.before &&
		    (range.after == 0 || version->from <= range.after))
			return true;
	}
	return version->until == 0;
}

static void
drop_unneeded(struct backup *backup)
{
	struct versions *list = &backup->list;
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++)
		if (is_needed(&backup->timeline, &list->items[i]))
			list->items[kept++] = list->items[i];
	backup->dropped |= kept < list->count;
	list->count = kept;
}

/* A copy goes only once the list on the disk no longer has it. */
bool
backup_commit(struct backup *backup)
{
	drop_unneeded(backup);
	if ((backup->changed || backup->dropped) &&
	    versions_write(&backup->list, backup->fd) == -1) {
		say_error("%s/list: %s", backup->path, strerror(errno));
		backup_abandon(backup);
		return false;
	}
	if (backup->dropped)
		copies_sweep(backup->fd, &backup->list);
	backup->changed = backup->dropped = false;
	return true;
}

void
backup_abandon(struct backup *backup)
{
	versions_free(&backup->list);
	if (versions_load(&backup->list, backup->fd) == 0)
		copies_sweep(backup->fd, &backup->list);
}

/* The newest event always stays, whatever it has cost. */
void
backup_prune(struct backup *backup, uint64_t events_max, uint64_t total_max)
{
	struct timeline *timeline = &backup->timeline;

	drop_unneeded(backup);
	while (timeline->count > 1 &&
	    (timeline->count > events_max ||
		copies_size(&backup->list) > total_max)) {
		if (timeline->count <= events_max)
			say("session %" PRIu32
			    " can no longer be undone, to stay within --undo-max-total",
			    timeline->items->number);
		timeline_drop(timeline, backup->fd, timeline->items);
		drop_unneeded(backup);
	}
}

void
backup_unlock(const struct backup *backup)
{
	if (flock(backup->fd, LOCK_UN) == -1)
		warning_errno("%s", backup->path);
}

void
backup_close(struct backup *backup)
{
	timeline_free(&backup->timeline);
	versions_free(&backup->list);
	strings_free(&backup->paths);
	free(backup->project);
	free(backup->path);
	close_fd(&backup->fd);
	*backup = (struct backup)NO_BACKUP;
}

const char *
backup_name(const struct backup *backup, const char *path)
{
	const char *inside = path_within(path, backup->project);

	return inside != NULL ? inside : path;
}

char *
backup_place(const struct backup *backup, const char *name)
{
	return path_from(backup->project, name);
}

void
backups_list(struct strings *projects)
{
	AUTO_FREE char *folder = backups_folder();
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(folder, &names) == -1 && errno != ENOENT)
		warning_errno("%s", folder);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *link =
		    format("%s/%s/" PROJECT, folder, names.items[i]);
		char *project = equal(names.items[i], DELETED)
		    ? NULL
		    : read_link(AT_FDCWD, link);

		if (project != NULL)
			strings_take(projects, project);
	}
}

/* The rename comes first, so that no backup is ever found half deleted. */
static bool
delete_locked(const char *path)
{
	AUTO_CLOSE int lock = state_lock(BACKUPS);
	AUTO_FREE char *aside = format("%s/" BACKUPS "/" DELETED, you()->state);
	const char *const *remove = WORDS("rm", "-rf", "--", aside);

	if (run(remove, NULL) != 0 || rename(path, aside) == -1 ||
	    run(remove, NULL) != 0)
		return say_error("cannot delete %s", path);
	return true;
}

bool
backup_delete(const char *project)
{
	AUTO_FREE char *path = backup_path(project);
	AUTO_CLOSE int lock = lock_folder(path);

	if (lock == -1)
		return say_error("%s: %s", path, strerror(errno));
	return delete_locked(path);
}

/* backup_open() sets the folder's time. */
static bool
has_expired(const char *project)
{
	AUTO_FREE char *path = backup_path(project);
	struct stat st;

	return stat(path, &st) == 0 &&
	    time_now().tv_sec - st.st_mtime > (time_t)BACKUP_DAYS * 86400 &&
	    !sessions_any(project);
}

void
backups_expire(void)
{
	AUTO_STRINGS struct strings projects = { 0 };

	backups_list(&projects);
	for (size_t i = 0; i < projects.count; i++)
		if (has_expired(projects.items[i]))
			backup_delete(projects.items[i]);
}
