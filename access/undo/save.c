#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/undo/git_paths.h"
#include "access/undo/left_out.h"
#include "access/undo/look.h"
#include "access/undo/save.h"
#include "access/walk/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/pin.h"

#define PROGRESS_MS 250
/* An editor or git writes a new file within this time. */
#define ONE_SAVE_MS 50
/* Larger files may not use the last eighth of the total, so code always fits.
 */
#define SMALL_FILE (1 << 20)

struct saving {
	struct backup *backup;
	const struct save *how;
	const char *root;
	_Atomic uint64_t total, copied, last_copy;
	_Atomic int64_t progress_ms;
	atomic_bool refreshed, failed;

	pthread_mutex_t mutex; /* for the rest, and the backup's paths */
	struct version *found;
	size_t count;
	struct table checkouts, tracked;
	char *failure;
};

/* A folder that the walk is in. */
struct level {
	struct saving *saving;
	struct ruling ruling;
};

/* A node that is being saved. */
struct item {
	struct saving *saving;
	const struct node *node;
	struct history history;
	struct version *old; /* at the last save, or NULL */
	struct version now;
};

static void
fail(struct saving *saving, const char *path)
{
	char *failure = format("%s: %s", path, strerror(errno));

	if (atomic_exchange(&saving->failed, true))
		free(failure);
	else
		saving->failure = failure;
}

static void
show_progress(struct saving *saving)
{
	int64_t last = saving->progress_ms;
	const int64_t now = now_ms();

	if (now - last >= PROGRESS_MS &&
	    atomic_compare_exchange_strong(&saving->progress_ms, &last, now))
		progress("saving the project for undo: %ju files, %ju MB",
		    (uintmax_t)(saving->last_copy -
			saving->backup->list.last_copy),
		    (uintmax_t)saving->copied >> 20);
}

static struct history
history_for(const struct saving *saving, const struct node *node)
{
	return history_of(
	    &saving->backup->list, backup_name(saving->backup, node->path));
}

static bool
skip_if_unchanged(struct node *node, void *context)
{
	const struct saving *saving = ((struct level *)context)->saving;
	struct version *old =
	    version_at(history_for(saving, node), saving->backup->list.save);

	if (old == NULL || is_folder(node) || !version_is_saved(old) ||
	    old->stamp != stamp_of(&node->st))
		return false;
	old->seen = true;
	return true;
}

/* Counts the file's size in the total, or returns why it is not to be saved. */
static uint8_t
claim_room(const struct item *item)
{
	struct saving *saving = item->saving;
	const uint64_t size = (uint64_t)item->now.size;
	const uint64_t total = saving->how->total_max;

	if (size > saving->how->file_max && !is_git_object(item->now.path))
		return MARK_TOO_LARGE;
	if (atomic_fetch_add(&saving->total, size) + size <=
	    (size > SMALL_FILE ? total - total / 8 : total))
		return 0;
	saving->total -= size;
	return MARK_NO_ROOM;
}

static uint64_t
find_copy(const struct item *item, const struct source *source)
{
	for (size_t i = item->history.count; i > 0; i--) {
		const struct version *earlier = &item->history.items[i - 1];

		if (earlier->size == item->now.size &&
		    source_equals(source, item->saving->backup->fd, earlier))
			return earlier->copy;
	}
	return 0;
}

static void
save_content(struct item *item)
{
	struct saving *saving = item->saving;
	struct version *now = &item->now;
	AUTO_SOURCE struct source source = NO_SOURCE;

	if (!source_open(&source, item->node, saving->how->alone)) {
		now->marks |= MARK_UNREADABLE;
		return;
	}
	if ((now->copy = find_copy(item, &source)) != 0)
		return;
	if (item->old != NULL && item->old->copy != 0)
		saving->total -= (uint64_t)item->old->size;
	now->marks |= claim_room(item);
	if (!version_is_saved(now))
		return;
	now->copy = ++saving->last_copy;
	if ((now->size = source_copy(&source, saving->backup->fd, now)) == -1)
		fail(saving, item->node->path);
	else
		saving->copied += (uint64_t)now->size;
	show_progress(saving);
}

/*
 * A session's files are the runner's, so you made one that was born yours. A
 * session may have written it since, so in place of another it counts only as
 * it was first written. git's index never counts, since we rewrite it too.
 */
static bool
is_your_work(const struct item *item)
{
	const struct save *how = item->saving->how;
	const struct witness *witness = how->witness;
	const struct node *node = item->node;

	if (witness == NULL || how->judge->accountless ||
	    !S_ISREG(node->st.st_mode) || owned_by_runner(node) ||
	    table_get(witness->made, node->path) != 0 ||
	    is_git_index(item->now.path))
		return false;

	const struct timespec birth = handle_birth(node->fd);

	return is_later(birth, witness->since) &&
	    is_later(witness->until, birth) &&
	    (item->old == NULL || version_has(&item->now, MARK_CLOSED) ||
		ms_between(birth, node->st.st_mtim) < ONE_SAVE_MS);
}

static void
add_version(struct item *item)
{
	struct saving *saving = item->saving;
	struct strings *paths = &saving->backup->paths;

	if (is_your_work(item))
		item->now.marks |= MARK_YOURS;
	item->now.from = saving->backup->list.save + 1;
	pthread_mutex_lock(&saving->mutex);
	strings_add(paths, item->now.path);
	item->now.path = paths->items[paths->count - 1];
	saving->found = grown(saving->found, saving->count, sizeof(item->now));
	saving->found[saving->count++] = item->now;
	pthread_mutex_unlock(&saving->mutex);
}

/* An undo has to know whether the file was open before, and which one it was.
 */
static bool
is_same_as_old(const struct item *item)
{
	const struct version *old = item->old, *now = &item->now;

	return same_version(old, now) &&
	    version_is_saved(old) == version_is_saved(now) &&
	    (now->marks & ~old->marks & (MARK_DENIED | MARK_CLOSED)) == 0 &&
	    (old->inode == now->inode || !version_has(now, MARK_CLOSED));
}

/* A version whose status alone has moved stays the same version. */
static void
enter(struct item *item)
{
	struct version *old = item->old, *now = &item->now;

	if (old == NULL || !is_same_as_old(item)) {
		add_version(item);
		return;
	}
	now->marks |= old->marks & (MARK_YOURS | MARK_SECRET);
	if (old->stamp != now->stamp || old->marks != now->marks)
		item->saving->refreshed = true;
	old->stamp = now->stamp;
	old->inode = now->inode;
	old->mtime = now->mtime;
	old->group = now->group;
	old->marks = now->marks;
	old->seen = true;
}

static bool
is_tracked(struct saving *saving, const struct node *folder)
{
	const struct node *top = folder->parent;
	struct stat st;

	while (!equal(top->path, saving->root) &&
	    fstatat(top->fd, ".git", &st, AT_SYMLINK_NOFOLLOW) == -1)
		top = top->parent;
	pthread_mutex_lock(&saving->mutex);
	if (table_get(&saving->checkouts, top->path) == 0)
		tracked_build_folders(top->path, &saving->tracked);
	table_set(&saving->checkouts, top->path, 1);

	const bool tracked = table_get(&saving->tracked, folder->path) != 0;

	pthread_mutex_unlock(&saving->mutex);
	return tracked;
}

/*
 * Markers count only when a folder is new, so a session cannot put your work
 * out of cover by planting one.
 */
static bool
is_left_out(const struct item *item)
{
	const struct node *node = item->node;

	if (!has_build_name(node) || equal(node->path, item->saving->root) ||
	    git_folder_length(item->now.path) > 0)
		return false;
	return (version_is_folder(item->old)
		       ? (item->old->marks & MARK_LEFT_OUT) != 0
		       : has_build_marker(node)) &&
	    !is_tracked(item->saving, node);
}

static bool
can_look_into(const struct node *folder)
{
	const mode_t own = S_IRUSR | S_IXUSR;

	return (owned_by_you(folder) && (folder->st.st_mode & own) == own) ||
	    faccessat(folder->fd, ".", R_OK | X_OK, 0) == 0;
}

static void save_node(struct node *, void *);

static void
save_inside(struct item *item, struct level *level)
{
	struct saving *saving = item->saving;
	const struct node *node = item->node;
	const mode_t closed =
	    saving->how->alone ? folder_open_up(node, S_IRUSR | S_IXUSR) : 0;

	if (is_left_out(item))
		item->now.marks |= MARK_LEFT_OUT;
	else if (node->depth >= DEPTH_MAX || !can_look_into(node))
		item->now.marks |= MARK_UNREADABLE;
	else if (walk_children(node,
		     &(struct visitor){ .visit = save_node,
			 .skip = item->old != NULL ? skip_if_unchanged : NULL,
			 .context = level,
			 .deep = true }) == -1 &&
	    walk_has_failed(errno))
		fail(saving, node->path);
	if (closed != 0 && handle_chmod(node->fd, closed & ALLPERMS) == -1)
		fail(saving, node->path);
}

static bool
is_ours(const struct backup *backup, const struct node *node)
{
	if (is_folder(node))
		return equal(node->path, you()->state) ||
		    equal(node->path, you()->store);
	return words_have(WORDS(GIT_SESSION_CONFIG, GIT_SESSION_CONFIG ".lock"),
		   node->name) &&
	    git_folder_length(backup_name(backup, node->path)) > 0;
}

/* A record that names no rule in force is of a file with a key or a token. */
static uint8_t
denial_mark(const struct level *level, const struct node *node)
{
	const struct ruling *ruling = &level->ruling;

	if (ruling->access == ACCESS_DENY)
		return ruling->rule != NULL ||
			(ruling->denial != NULL &&
			    *ruling->denial->rule == '\0')
		    ? MARK_DENIED
		    : MARK_SECRET;
	return !is_folder(node) &&
		denial_at(&level->saving->how->judge->record.denials,
		    node->path) != NULL
	    ? MARK_SECRET
	    : 0;
}

/* A session with no account has your groups, and the seal does not bind it. */
static bool
is_closed(const struct item *item, bool sealed)
{
	const struct witness *witness = item->saving->how->witness;
	const struct node *node = item->node;

	if (owned_by_runner(node) ||
	    (witness != NULL && table_get(witness->made, node->path) != 0))
		return false;
	if (!owned_by_you(node) &&
	    (S_ISLNK(node->st.st_mode) ||
		(node->st.st_mode & (S_IWGRP | S_IWOTH)) == 0))
		return true;
	return version_has(&item->now, MARK_DENIED | MARK_SECRET) ||
	    (sealed && !is_folder(node) &&
		!item->saving->how->judge->accountless);
}

static void
save_item(struct level *level, const struct node *node)
{
	struct saving *saving = level->saving;
	struct item item = { saving, node, history_for(saving, node), NULL,
		{ 0 } };
	bool sealed;

	item.old = version_at(item.history, saving->backup->list.save);
	item.now = look_at(node, &sealed);
	item.now.path = backup_name(saving->backup, node->path);
	item.now.marks |= denial_mark(level, node);
	if (is_closed(&item, sealed))
		item.now.marks |= MARK_CLOSED;
	if (is_folder(node))
		save_inside(&item, level);
	else if (!S_ISFIFO(node->st.st_mode))
		save_content(&item);
	enter(&item);
}

static void
save_node(struct node *node, void *context)
{
	const struct level *above = context;
	struct saving *saving = above->saving;
	struct level level = { saving,
		judge_node(saving->how->judge, &above->ruling, node) };

	if (saving->failed)
		return;
	if (path_below(saving->root, node->path)) {
		if (!walk_towards(node, saving->root, save_node, &level))
			fail(saving, saving->root);
	} else if (!is_folder(node) && after(node->name, UNDO_DRAFT) != NULL) {
		if (unlinkat(node->parent->fd, node->name, 0) == -1)
			warning_errno("%s", node->path);
	} else if (is_savable(node) && !is_ours(saving->backup, node))
		save_item(&level, node);
}

static void
save_root(struct saving *saving, const char *root)
{
	struct level level = { .saving = saving };

	saving->root = root;
	if (!walk_towards(NULL, root, save_node, &level))
		fail(saving, root);
}

static uint64_t
size_in_use(const struct versions *list)
{
	uint64_t size = 0;

	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].until == 0 && list->items[i].copy != 0)
			size += (uint64_t)list->items[i].size;
	return size;
}

static void
conclude(struct saving *saving)
{
	struct versions *list = &saving->backup->list;
	bool differs = saving->count > 0;

	for (size_t i = 0; i < list->count; i++) {
		struct version *version = &list->items[i];

		if (version->until == 0 && !version->seen) {
			version->until = list->save + 1;
			differs = true;
		}
	}
	versions_add(list, saving->found, saving->count);
	saving->found = NULL;
	for (size_t i = 0; i < list->count; i++)
		list->items[i].seen = false;
	list->save += differs;
	list->last_copy = saving->last_copy;
	saving->backup->changed |= differs || saving->refreshed;
}

bool
save_project(struct backup *backup, const struct save *how)
{
	struct saving saving = { .backup = backup,
		.how = how,
		.total = size_in_use(&backup->list),
		.last_copy = backup->list.last_copy,
		.progress_ms = now_ms(),
		.mutex = PTHREAD_MUTEX_INITIALIZER };

	save_root(&saving, backup->project);
	if (how->repository != NULL && exists(how->repository))
		save_root(&saving, how->repository);
	progress_end();
	if (saving.failed) {
		say_error("cannot save %s", saving.failure);
		backup_abandon(backup);
	} else
		conclude(&saving);
	free(saving.found);
	free(saving.failure);
	table_free(&saving.checkouts);
	table_free(&saving.tracked);
	return !saving.failed;
}
