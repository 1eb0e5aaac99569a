#include <string.h>

#include "access/undo/copies.h"
#include "access/undo/difference.h"
#include "access/undo/git_paths.h"
#include "git/index.h"

/* A path in a folder that a save did not look into may have been there. */
static bool
was_unknown(const struct versions *list, const char *path, uint32_t save)
{
	AUTO_FREE char *above = xstrdup(path);

	for (char *slash; (slash = strrchr(above, '/')) != NULL;) {
		*slash = '\0';

		const struct version *found =
		    version_at(history_of(list, above), save);

		if (found != NULL)
			return version_is_folder(found) &&
			    !version_is_saved(found);
	}
	return false;
}

/*
 * Where sessions overlapped, a save between them may have a version of yours.
 * git's files have to fit each other, so they all go back to the start.
 */
static const struct version *
last_of_yours(struct history history, struct range range)
{
	for (size_t i = history.count; i > 0; i--) {
		const struct version *version = &history.items[i - 1];

		if (version->from > range.before &&
		    version->from <= range.after &&
		    (version->marks & MARK_YOURS) != 0 &&
		    git_folder_length(version->path) == 0)
			return version;
	}
	return NULL;
}

/*
 * Whether no session can have made the change: the file itself was closed to it
 * all along, or else the nearest folder that was there all along.
 */
static bool
was_closed(
    const struct versions *list, struct history history, struct range range)
{
	AUTO_FREE char *path = xstrdup(history.items->path);

	for (;; history = history_of(list, path)) {
		const struct version *old = version_at(history, range.before);
		const struct version *new = version_at(history, range.after);
		char *slash = strrchr(path, '/');

		if ((old != NULL && !version_has(old, MARK_CLOSED)) ||
		    (new != NULL && !version_has(new, MARK_CLOSED)))
			return false;
		if (old != NULL && new != NULL && old->inode == new->inode)
			return true;
		if (slash == NULL)
			return false;
		*slash = '\0';
	}
}

bool
difference_of(const struct backup *backup, struct range range,
    struct history history, struct difference *found)
{
	const struct version *new = version_at(history, range.after);
	const bool yours = new != NULL &&new->from > range.before &&
	    (new->marks &MARK_YOURS) != 0;
	const struct version *old =
	    yours ? NULL : last_of_yours(history, range);

	*found = (struct difference){ history,
		history.count > 0 ? history.items->path : "",
		old != NULL ? old : version_at(history, range.before), new,
		yours };
	if (same_version(found->old, new) ||
	    (found->old == NULL &&
		was_unknown(&backup->list, found->path, range.before)))
		return false;
	found->yours = yours || was_closed(&backup->list, history, range);
	return true;
}

bool
difference_next(const struct backup *backup, struct range range, size_t *at,
    struct difference *found)
{
	struct history history;

	while (history_next(&backup->list, at, &history))
		if (difference_of(backup, range, history, found))
			return true;
	return false;
}

static void
mix_entry(const struct git_entry *entry, void *context)
{
	uint64_t *hash = context;

	*hash = (*hash * 31 + hash_text(entry->name)) * 31 + entry->object +
	    entry->skipped;
}

/* 0 if it cannot be read. The index does not say how long git's hashes are. */
static uint64_t
hash_entries(const struct backup *backup, const struct version *version)
{
	AUTO_GIT_INDEX struct git_index index = { .data = copy_read(backup->fd,
						      version, GIT_INDEX_MAX),
		.length = (size_t)version->size };

	for (index.hash_size = 20; index.data != NULL && index.hash_size <= 32;
	     index.hash_size += 12) {
		uint64_t hash = 1;

		if (git_index_each(&index, mix_entry, &hash))
			return hash;
	}
	return 0;
}

bool
same_staging(const struct backup *backup, const struct version *a,
    const struct version *b)
{
	if (a == NULL || b == NULL || !is_git_index(a->path))
		return false;

	const uint64_t hash = hash_entries(backup, a);

	return hash != 0 && hash == hash_entries(backup, b);
}
