#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/table.h"
#include "git/changes.h"
#include "git/config.h"
#include "git/config_copy.h"
#include "git/folder.h"
#include "git/lock.h"
#include "policy/held.h"

#define AUTO_SETTINGS __attribute__((cleanup(settings_free)))
#define CHANGES_MAX 500

struct settings {
	struct strings pairs;
	struct table digests; /* of each key's values */
	struct table last;    /* where its last value is */
	bool clear;
};

static struct settings
settings_of(const char *text)
{
	struct settings settings = { 0 };

	settings.clear =
	    text != NULL && git_config_parse(text, &settings.pairs);
	for (size_t i = 0; i < settings.pairs.count; i += 2) {
		const char *key = settings.pairs.items[i];
		const uint64_t digest =
		    (uint64_t)table_get(&settings.digests, key) * 31 +
		    hash_text(settings.pairs.items[i + 1]);

		table_set(&settings.digests, key, (int64_t)(digest >> 1 | 1));
		table_set(&settings.last, key, (int64_t)i + 1);
	}
	return settings;
}

static void
settings_free(struct settings *settings)
{
	strings_free(&settings->pairs);
	table_free(&settings->digests);
	table_free(&settings->last);
}

static const char *
value_of(const struct settings *settings, const char *key)
{
	const int64_t at = table_get(&settings->last, key);

	return at != 0 ? strings_words(&settings->pairs)[at] : NULL;
}

static bool
differ(const struct settings *a, const struct settings *b, const char *key)
{
	return table_get(&a->digests, key) != table_get(&b->digests, key);
}

/*
 * Whether the session has changed the key. If you have too, your change wins.
 */
static bool
is_theirs(const struct settings *origin, const struct settings *yours,
    const struct settings *theirs, const char *key)
{
	return differ(origin, theirs, key) && !differ(origin, yours, key);
}

static char *
merge(const char *origin_text, const char *your_text, const char *their_text)
{
	AUTO_SETTINGS struct settings origin = settings_of(origin_text);
	AUTO_SETTINGS struct settings yours = settings_of(your_text);
	AUTO_SETTINGS struct settings theirs = settings_of(their_text);
	AUTO_STRINGS struct strings merged = { 0 };
	const struct settings *const sides[] = { &yours, &theirs };

	if (!theirs.clear || equal(their_text, origin_text))
		return xstrdup(your_text);
	for (size_t side = 0; side < COUNT(sides); side++)
		for (size_t i = 0; i < sides[side]->pairs.count; i += 2) {
			char *const *pair = &sides[side]->pairs.items[i];
			const bool their_key =
			    is_theirs(&origin, &yours, &theirs, pair[0]);

			if (their_key == (sides[side] == &theirs))
				strings_add_all(
				    &merged, WORDS(pair[0], pair[1]));
		}
	return git_config_text(&merged);
}

static void
remove_copy(const struct git_copy *copy)
{
	AUTO_CLOSE int folder = open_beneath(AT_FDCWD, copy->folder, O_HANDLE);

	if (folder == -1)
		return;
	unlinkat(folder, GIT_SESSION_CONFIG, 0);
	unlinkat(folder, GIT_SESSION_CONFIG ".lock", 0);
}

/* The changes that wait for a review go on working in later sessions. */
static char *
with_held_changes(const struct git_copy *copy)
{
	AUTO_FREE char *path = path_join(copy->folder, "config");
	AUTO_HELD struct held held = held_get(path, true);

	return held.kind != HELD_NOT
	    ? git_changes_apply(copy->newer, held.detail)
	    : NULL;
}

void
git_copy_update(struct git_copy *copy, bool shared)
{
	AUTO_GIT_LOCK struct git_lock lock = NO_GIT_LOCK;

	const bool first = copy->base == NULL && !shared;

	if (first)
		remove_copy(copy);

	/*
	 * Without the lock no copy is made, and the config is just read-only.
	 */
	const bool locked =
	    git_lock_take(&lock, copy->folder, GIT_SESSION_CONFIG);
	AUTO_FREE char *theirs = first
	    ? with_held_changes(copy)
	    : git_read(copy->folder, GIT_SESSION_CONFIG);
	AUTO_FREE char *text =
	    merge(copy->origin != NULL ? copy->origin : copy->newer,
		copy->newer, theirs);

	/*
	 * If your changes could not be written to the copy, keep the old
	 * origin. Otherwise the session would seem to have removed them.
	 */
	if (locked &&
	    git_lock_commit(&lock, text, strlen(text), copy->mode, NULL)) {
		free_pointer(&copy->origin);
		copy->origin = xstrdup(copy->newer);
	} else if (copy->origin == NULL)
		copy->origin = xstrdup(theirs != NULL ? theirs : copy->newer);
	free_pointer(&copy->base);
	copy->base = copy->newer;
	copy->newer = NULL;
}

/*
 * Whether a change can be kept without a review. A branch may only name one of
 * your remotes, since another would take your next push elsewhere.
 */
static bool
is_bookkeeping(const struct settings *yours, const char *key, const char *value)
{
	if (words_match(WORDS("submodule.*.url", "submodule.*.active"), key))
		return value != NULL && value_of(yours, key) == NULL &&
		    git_config_harmless(key, value);
	if (value == NULL)
		return words_match(WORDS("branch.*.*"), key);
	if (words_match(WORDS("branch.*.remote", "branch.*.pushremote"), key)) {
		AUTO_FREE char *url = format("remote.%s.url", value);

		return equal(value, ".") || value_of(yours, url) != NULL;
	}
	return words_match(
	    WORDS("branch.*.merge", "branch.*.rebase", "branch.*.description",
		"branch.*.vscode-merge-base"),
	    key);
}

/*
 * git mv changes a submodule's core.worktree. That is harmless if the checkout
 * that it names leads back to this repository.
 */
static bool
is_moved_submodule(const char *folder, const struct settings *yours,
    const char *key, const char *value)
{
	if (!equal(key, "core.worktree") || value == NULL ||
	    value_of(yours, key) == NULL)
		return false;

	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_FREE char *named = git_config_path(folder, value);
	AUTO_FREE char *top = path_resolve(named);

	return git_folders_find(top, &folders) && equal(folders.own, folder);
}

/* Adds a key with all the values that it has in the session's copy. */
static void
add_change(json_t *changes, const struct settings *theirs, const char *key)
{
	AUTO_FREE char *encoded = encode_bytes(key);
	json_t *values = json_array_at(changes, encoded);

	for (size_t i = 0; i < theirs->pairs.count; i += 2)
		if (equal(theirs->pairs.items[i], key))
			json_push(
			    values, json_bytes(theirs->pairs.items[i + 1]));
}

static bool
has_one_value(const struct settings *settings, const char *key)
{
	const char *value = value_of(settings, key);

	return value == NULL ||
	    table_get(&settings->digests, key) ==
	    (int64_t)(hash_text(value) >> 1 | 1);
}

/* False if the copy cannot be made sense of. */
static bool
sort_changes(const struct git_copy *copy, const char *text, json_t *plain,
    json_t *others)
{
	AUTO_SETTINGS struct settings origin = settings_of(copy->origin);
	AUTO_SETTINGS struct settings yours = settings_of(copy->base);
	AUTO_SETTINGS struct settings theirs = settings_of(text);
	AUTO_TABLE struct table seen = { 0 };
	const struct strings *const sides[] = { &yours.pairs, &theirs.pairs };

	for (size_t side = 0; side < COUNT(sides); side++)
		for (size_t i = 0; i < sides[side]->count; i += 2) {
			const char *key = sides[side]->items[i];
			const char *value = value_of(&theirs, key);

			if (!is_theirs(&origin, &yours, &theirs, key) ||
			    table_get(&seen, key) != 0)
				continue;
			table_set(&seen, key, 1);
			if (table_size(&seen) > CHANGES_MAX)
				return false;

			const bool wanted = has_one_value(&theirs, key) &&
			    (is_bookkeeping(&yours, key, value) ||
				is_moved_submodule(
				    copy->folder, &yours, key, value));

			add_change(wanted ? plain : others, &theirs, key);
		}
	return theirs.clear;
}

static bool
keep(const struct git_copy *copy, json_t *changes)
{
	AUTO_FREE char *text = git_changes_apply(copy->base, changes);

	return text != NULL &&
	    git_changes_write(copy->folder, copy->base, text);
}

void
git_copy_end(const struct git_copy *copy, bool last)
{
	AUTO_FREE char *text = git_read(copy->folder, GIT_SESSION_CONFIG);
	AUTO_FREE char *path = path_join(copy->folder, "config");
	json_auto_t *plain = json_object();
	json_auto_t *others = json_object();

	if (last)
		remove_copy(copy);
	if (text == NULL)
		return;
	if (!sort_changes(copy, text, plain, others)) {
		warning(
		    "the session's changes to %s are dropped: they are malformed, or more than %d",
		    path, CHANGES_MAX);
		return;
	}
	if (json_object_size(plain) > 0 && !keep(copy, plain) &&
	    json_object_update(others, plain) == -1)
		die_of_memory();
	if (json_object_size(others) == 0)
		held_drop(path, true);
	else if (held_put(&(struct held){ .kind = HELD_CONFIG,
		     .path = path,
		     .project = copy->folder,
		     .detail = others }) == -1)
		warning_errno("cannot keep the session's changes to %s", path);
}
