#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "policy/held.h"

#define HELD "held"

static const char *const kinds[] = { "", "file", "answers", "link", "removal",
	"config" };

static char *
file_for(const char *path, bool config)
{
	return format("%s/" HELD "/%016" PRIx64 "%s.json", you()->state,
	    hash_text(path), config ? ".config" : "");
}

/*
 * This does not wait for the disk: the monitor must be quick, and after a power
 * cut the next pass finds the held file again.
 */
int
held_put(const struct held *held)
{
	AUTO_CLOSE int folder = make_beneath(state_folder(), HELD, 0700);
	AUTO_FREE char *file = file_for(held->path, held->kind == HELD_CONFIG);
	json_auto_t *state = json_pack("{sssososs*sisbsO*}", "kind",
	    kinds[held->kind], "path", json_bytes(held->path), "project",
	    json_bytes(held->project), "file", held->identity, "mode",
	    (int)held->mode, "denied", held->denied, "detail", held->detail);

	if (state == NULL)
		die_of_memory();

	AUTO_FREE char *text = state_text(state);

	return folder == -1 ? -1
			    : replace_copy(folder, path_name(file), text, 0600);
}

static struct held
load(const char *file)
{
	struct stat st;

	/* A power cut can leave it empty. */
	if (stat(file, &st) == -1 || st.st_size == 0)
		return (struct held){ 0 };

	json_auto_t *state = state_load_path(file);
	struct held held = {
		.path = json_bytes_value(json_object_get(state, "path")),
		.project = json_bytes_value(json_object_get(state, "project")),
		.identity = xstrdup(json_text_at(state, "file")),
		.mode = (unsigned)json_integer_value(
		    json_object_get(state, "mode")),
		.denied = json_is_true(json_object_get(state, "denied")),
		.detail = json_incref(json_object_get(state, "detail")),
		.listed = st.st_mtim,
	};

	for (unsigned kind = 0; kind < COUNT(kinds); kind++)
		if (equal(kinds[kind], json_text_at(state, "kind")))
			held.kind = kind;
	if (held.kind == HELD_NOT || held.path == NULL || held.project == NULL)
		held_free(&held);
	return held;
}

struct held
held_get(const char *path, bool config)
{
	AUTO_FREE char *file = file_for(path, config);

	return load(file);
}

void
held_drop(const char *path, bool config)
{
	AUTO_FREE char *file = file_for(path, config);

	if (unlink(file) == -1 && errno != ENOENT)
		warning_errno("%s", file);
}

void
held_free(struct held *held)
{
	free(held->path);
	free(held->project);
	free(held->identity);
	json_decref(held->detail);
	*held = (struct held){ 0 };
}

/* Whether the file has been removed, or replaced by one of your own. */
static bool
is_gone(const struct held *held)
{
	const bool in_place =
	    held->kind != HELD_LINK && held->kind != HELD_REMOVAL;
	struct stat st;

	if (lstat(held->path, &st) == -1)
		return (errno == ENOENT || errno == ENOTDIR) &&
		    (in_place || !exists(held->project));
	if (held->kind == HELD_CONFIG)
		return false;
	return S_ISDIR(st.st_mode) ||
	    (st.st_uid == you()->uid && (st.st_mode & ACCESSPERMS) != 0);
}

static int
by_path(const void *a, const void *b)
{
	return strcmp(
	    ((const struct held *)a)->path, ((const struct held *)b)->path);
}

static struct held_list
load_below(const char *const *paths)
{
	AUTO_FREE char *folder = path_join(you()->state, HELD);
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(folder, &names) == -1 && errno != ENOENT)
		die_errno("%s", folder);

	struct held_list list = { xcalloc(names.count, sizeof(struct held)),
		0 };

	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *file = path_join(folder, names.items[i]);
		struct held held =
		    ends_with(file, ".json") ? load(file) : (struct held){ 0 };

		if (held.kind != HELD_NOT && path_within_any(held.path, paths))
			list.items[list.count++] = held;
		else
			held_free(&held);
	}
	return list;
}

struct held_list
held_list(const char *const *paths)
{
	struct held_list list = load_below(paths);
	size_t kept = 0;

	for (size_t i = 0; i < list.count; i++)
		if (list.items[i].kind == HELD_ANSWERS ||
		    is_gone(&list.items[i]))
			held_free(&list.items[i]);
		else
			list.items[kept++] = list.items[i];
	list.count = kept;
	qsort(list.items, list.count, sizeof(struct held), by_path);
	return list;
}

void
held_list_free(struct held_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		held_free(&list->items[i]);
	free(list->items);
}

void
held_drop_gone(const char *tree)
{
	AUTO_HELD_LIST struct held_list list = load_below(WORDS(tree));

	for (const struct held *held = list.items;
	     held < list.items + list.count; held++)
		if (is_gone(held))
			held_drop(held->path, held->kind == HELD_CONFIG);
}

unsigned
held_mode_of(const char *path, const char *identity)
{
	AUTO_HELD struct held here = held_get(path, false);

	if (here.kind != HELD_NOT && equal(here.identity, identity))
		return here.mode;

	/* Only a file that has been moved needs the whole list. */
	AUTO_HELD_LIST struct held_list list = load_below(WORDS("/"));

	for (size_t i = 0; i < list.count; i++)
		if (equal(list.items[i].identity, identity))
			return list.items[i].mode;
	return 0;
}
