#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

#include "access/guard/content.h"
#include "access/guard/evidence.h"
#include "access/undo/copies.h"
#include "access/undo/look.h"
#include "base/file.h"
#include "policy/held.h"

/* The kernel's clock for files ticks at least this often. */
#define TICK_MS 20
/* A filesystem that keeps no fraction may count in steps of this. */
#define COARSE_TICK_MS 2000

bool
is_savable(const struct node *node)
{
	const mode_t mode = node->st.st_mode;

	return S_ISREG(mode) || S_ISDIR(mode) || S_ISLNK(mode) ||
	    S_ISFIFO(mode);
}

uint64_t
stamp_of(const struct stat *st)
{
	const uint64_t parts[] = { st->st_ino, (uint64_t)st->st_size,
		(uint64_t)st->st_ctim.tv_sec, (uint64_t)st->st_ctim.tv_nsec,
		(uint64_t)st->st_mtim.tv_sec, (uint64_t)st->st_mtim.tv_nsec };

	return hash_bytes(parts, sizeof(parts)) | 1;
}

/* Whether another write could still leave the stamp as it is. */
static bool
is_too_fresh(const struct stat *st)
{
	const int64_t age = ms_between(st->st_ctim, time_now());

	return llabs(age) <
	    (st->st_ctim.tv_nsec != 0 ? TICK_MS : COARSE_TICK_MS);
}

/* Only a file that is the runner's, or has no mode, can be a held one. */
static bool
is_held(const struct node *node)
{
	if (!S_ISREG(node->st.st_mode) ||
	    (owned_by_you(node) && (node->st.st_mode & ACCESSPERMS) != 0))
		return false;

	AUTO_HELD struct held held = held_get(node->path, false);

	return held.kind == HELD_FILE || held.kind == HELD_ANSWERS;
}

/* A new file often gets the number of one that has just been removed. */
static uint64_t
identity_of(const struct node *node)
{
	const struct timespec birth = handle_birth(node->fd);

	return node->st.st_ino ^
	    ((uint64_t)birth.tv_sec * 1000000000 + (uint64_t)birth.tv_nsec);
}

struct version
look_at(const struct node *node, bool *sealed)
{
	const struct stat *st = &node->st;
	AUTO_FREE struct rights *rights =
	    S_ISLNK(st->st_mode) ? NULL : rights_read(node->fd, st);
	const mode_t mode =
	    (rights != NULL ? rights_mode(rights) : st->st_mode) |
	    mode_before_closing(node);
	const bool folder = is_folder(node);

	*sealed = rights != NULL && rights_sealed(rights);
	return (struct version){
		.stamp = folder || is_too_fresh(st) ? 0 : stamp_of(st),
		.inode = folder ? st->st_ino : identity_of(node),
		.size = folder ? 0 : st->st_size,
		.mtime = folder ? 0 : st->st_mtime,
		.group = st->st_gid,
		.mode = (uint16_t)mode,
		.marks = is_held(node) ? MARK_HELD : 0,
	};
}

bool
source_open(struct source *source, const struct node *node, bool force)
{
	*source = (struct source)NO_SOURCE;
	if (S_ISLNK(node->st.st_mode))
		source->target = read_link(node->parent->fd, node->name);
	else if ((source->fd = handle_open(node->fd, O_RDONLY)) == -1 &&
	    (force || owned_by_runner(node)))
		source->fd = content_open(node, NULL);
	return source->fd != -1 || source->target != NULL;
}

bool
source_equals(
    const struct source *source, int backup, const struct version *version)
{
	if (version->copy == 0 ||
	    S_ISLNK(version->mode) != (source->target != NULL))
		return false;
	if (source->target == NULL)
		return copy_equals(backup, version, source->fd);

	AUTO_FREE char *target = copy_read(backup, version, PATH_MAX);

	return target != NULL && equal(target, source->target);
}

off_t
source_copy(
    const struct source *source, int backup, const struct version *version)
{
	return source->target != NULL
	    ? copy_add_text(backup, version->copy, source->target)
	    : copy_add(backup, version->copy, source->fd, version->size);
}

void
source_close(struct source *source)
{
	close_fd(&source->fd);
	free_pointer(&source->target);
}

mode_t
folder_open_up(const struct node *folder, mode_t rights)
{
	const mode_t mode = folder->st.st_mode;

	return (mode & rights) != rights && owned_by_you(folder) &&
		handle_chmod(folder->fd, (mode & ALLPERMS) | rights) == 0
	    ? mode
	    : 0;
}
