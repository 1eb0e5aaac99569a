#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "git/index.h"
#include "git/lock.h"
#include "git/scratch.h"
#include "git/skip.h"
#include "policy/sessions.h"

#define RECORD "skip-worktree.json"
#define TRIES 5

static const char overtaken[] = "the index keeps changing";

struct marking {
	const json_t *names; /* as keys */
	bool skip;
	FILE *list;
};

static void
list_entry(const struct git_entry *entry, void *context)
{
	const struct marking *marking = context;
	AUTO_FREE char *key =
	    entry->skipped != marking->skip ? encode_bytes(entry->name) : NULL;

	if (key != NULL && json_object_get(marking->names, key) != NULL &&
	    fprintf(marking->list, "%s%c", entry->name, '\0') < 0)
		die_of_memory();
}

static bool
put_list(struct scratch *scratch, const struct git_index *index,
    const json_t *names, bool skip)
{
	AUTO_FREE char *text = NULL;
	size_t length = 0;
	struct marking marking = { names, skip,
		open_memstream(&text, &length) };

	if (marking.list == NULL)
		die_of_memory();

	const bool whole = git_index_each(index, list_entry, &marking);

	if (fclose(marking.list) != 0)
		die_of_memory();
	scratch_put(scratch, "list", text, length);
	return whole;
}

/* Returns the index with these marks changed, or NULL with `*failure' set. */
static char *
marked_index(const struct git_folders *folders, const struct git_index *index,
    const struct marking *how, size_t *length, const char **failure)
{
	AUTO_SCRATCH struct scratch scratch =
	    scratch_make(folders->common, false);

	*failure = "the index is split, sparse or damaged";
	if (!put_list(&scratch, index, how->names, how->skip))
		return NULL;
	scratch_put(&scratch, "index", index->data, index->length);
	*failure = "git update-index failed";
	return scratch_git(&scratch,
		   WORDS("update-index",
		       how->skip ? "--skip-worktree" : "--no-skip-worktree",
		       "-z", "--stdin"),
		   "list", NULL)
	    ? read_beneath(scratch.fd, "index", GIT_INDEX_MAX, length)
	    : NULL;
}

static const char *
lock_failure(void)
{
	if (errno == ENOENT)
		return NULL;
	return errno == EEXIST ? "index.lock is in the way" : strerror(errno);
}

/* Any git that meets the lock fails, so it is taken only for the last step. */
static const char *
try_marking(const struct git_folders *folders, const struct marking *how)
{
	AUTO_GIT_INDEX struct git_index index = { 0 };
	AUTO_GIT_INDEX struct git_index now = { 0 };
	AUTO_GIT_LOCK struct git_lock lock = NO_GIT_LOCK;
	const char *failure;
	size_t length;

	if (!git_index_read(&index, folders))
		return lock_failure();

	AUTO_FREE char *marked =
	    marked_index(folders, &index, how, &length, &failure);

	if (marked == NULL)
		return failure;
	if (!git_lock_take(&lock, folders->own, "index") ||
	    !git_index_read(&now, folders))
		return lock_failure();
	if (now.length != index.length ||
	    memcmp(now.data, index.data, now.length) != 0)
		return overtaken;
	/*
	 * Keep the index's time, by which git tells which entries it can trust.
	 */
	return git_lock_commit(
		   &lock, marked, length, index.st.st_mode, &index.st.st_mtim)
	    ? NULL
	    : strerror(errno);
}

/* NULL, or why it could not. */
static const char *
mark(const struct git_folders *folders, const json_t *names, bool skip)
{
	const char *failure = overtaken;

	for (unsigned i = 0; i < TRIES && failure == overtaken; i++)
		failure = try_marking(
		    folders, &(struct marking){ names, skip, NULL });
	return failure;
}

const char *
git_skip(const char *top, const struct git_folders *folders,
    const struct strings *names)
{
	AUTO_CLOSE int lock = state_lock(RECORD);
	json_auto_t *state = state_load(RECORD);
	AUTO_FREE char *key = encode_bytes(top);
	json_t *checkout =
	    json_object_at(json_object_at(state, "checkouts"), key);
	json_t *marked = json_object_at(checkout, "names");

	json_put(checkout, "own", json_bytes(folders->own));
	json_put(checkout, "common", json_bytes(folders->common));
	for (size_t i = 0; i < names->count; i++) {
		AUTO_FREE char *name = encode_bytes(names->items[i]);

		json_put(marked, name, json_true());
	}
	state_save(RECORD, state);
	return mark(folders, marked, true);
}

/* NULL, or why it could not. */
static const char *
unmark(const json_t *checkout, const json_t *names)
{
	AUTO_GIT_FOLDERS struct git_folders folders = {
		json_bytes_value(json_object_get(checkout, "own")),
		json_bytes_value(json_object_get(checkout, "common"))
	};

	return folders.own == NULL || folders.common == NULL
	    ? "its record is damaged"
	    : mark(&folders, names, false);
}

/* If it fails, the record stays, and the end of the session tries again. */
void
git_skip_lift(const char *top, const char *path)
{
	AUTO_CLOSE int lock = state_lock(RECORD);
	json_auto_t *state = state_load(RECORD);
	AUTO_FREE char *key = encode_bytes(top);
	AUTO_FREE char *name = encode_bytes(path_within(path, top));
	json_t *checkout =
	    json_object_get(json_object_get(state, "checkouts"), key);
	json_auto_t *one = json_pack("{sb}", name, true);

	if (json_object_del(json_object_get(checkout, "names"), name) == 0 &&
	    unmark(checkout, one) == NULL)
		state_save(RECORD, state);
}

static bool
undo(const char *top, const json_t *checkout)
{
	if (sessions_any(top))
		return false;

	const char *failure =
	    unmark(checkout, json_object_get(checkout, "names"));

	if (failure != NULL)
		warning(
		    "git still overlooks the denied files in %s, as %s; the next session there will try again",
		    top, failure);
	return failure == NULL;
}

static bool
has_marks(void)
{
	json_auto_t *state = state_load(RECORD);

	return json_object_size(json_object_get(state, "checkouts")) > 0;
}

void
git_skip_undo(const char *tree)
{
	if (!has_marks())
		return;

	AUTO_CLOSE int lock = state_lock(RECORD);
	json_auto_t *state = state_load(RECORD);
	json_t *checkouts = json_object_at(state, "checkouts"), *checkout;
	const size_t before = json_object_size(checkouts);
	const char *key;
	void *next;

	json_object_foreach_safe(checkouts, next, key, checkout) {
		AUTO_FREE char *top = decode_bytes(key);

		if (path_within(top, tree) != NULL && undo(top, checkout))
			json_object_del(checkouts, key);
	}
	if (json_object_size(checkouts) != before)
		state_save(RECORD, state);
}
