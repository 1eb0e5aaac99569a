#include <sys/stat.h>

#include <string.h>

#include "access/undo/copies.h"
#include "access/undo/refs.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/path.h"
#include "base/say.h"
#include "git/scratch.h"

#define REFS_MAX ((size_t)256 << 20)
#define REF_MAX 4096
#define HEX "0123456789abcdef"
#define SHORT_ID 7
#define BRANCHES "refs/heads/"
#define STASH "stash "

char *
git_line(const struct backup *backup, const struct version *version)
{
	char *text = version != NULL && S_ISREG(version->mode)
	    ? copy_read(backup->fd, version, REF_MAX)
	    : NULL;

	if (text != NULL)
		text[strcspn(text, "\r\n")] = '\0';
	return text;
}

static bool
is_id(const char *text)
{
	const size_t length = strspn(text, HEX);

	return (length == 40 || length == 64) && text[length] == '\0';
}

static char *
in_repository(const char *repository, const char *name)
{
	return path_join(repository != NULL ? repository : ".git", name);
}

static const struct version *
choose(struct moment moment, struct history history)
{
	if (history.count == 0)
		return NULL;
	return moment.pick != NULL ? moment.pick(history, moment.context)
				   : version_at(history, moment.save);
}

static struct strings
lines_of(const struct backup *backup, const char *repository, const char *name,
    struct moment moment)
{
	AUTO_FREE char *path = in_repository(repository, name);
	const struct version *version =
	    choose(moment, history_of(&backup->list, path));
	AUTO_FREE char *text = version != NULL && S_ISREG(version->mode)
	    ? copy_read(backup->fd, version, REFS_MAX)
	    : NULL;
	struct strings lines = { 0 };

	strings_split(&lines, text, "\r\n");
	return lines;
}

static void
put(json_t *refs, const char *name, const char *value)
{
	AUTO_FREE char *key = escape(name);

	json_put(refs, key, json_display(value));
}

static void
add_packed(json_t *refs, const struct strings *lines)
{
	for (size_t i = 0; i < lines->count; i++) {
		char *name = lines->items[i];
		const char *id = strsep(&name, " ");

		if (name != NULL && is_id(id))
			put(refs, name, id);
	}
}

bool
packed_has(
    const struct backup *backup, const struct version *packed, const char *ref)
{
	AUTO_FREE char *text =
	    packed != NULL ? copy_read(backup->fd, packed, REFS_MAX) : NULL;
	AUTO_FREE char *end = format(" %s\n", ref);

	return text != NULL && strstr(text, end) != NULL;
}

static void
add_loose(json_t *refs, const struct backup *backup, const char *repository,
    struct moment moment)
{
	AUTO_FREE char *prefix = in_repository(repository, "refs/");
	size_t at = versions_find(&backup->list, prefix);
	struct history history;

	while (history_next(&backup->list, &at, &history) &&
	    after(history.items->path, prefix) != NULL) {
		AUTO_FREE char *value =
		    git_line(backup, choose(moment, history));

		if (value != NULL)
			put(refs,
			    history.items->path + strlen(prefix) -
				strlen("refs/"),
			    value);
	}
}

/* The stashes are the lines of one ref's log: "OLD NEW WHO WHEN\tTEXT". */
static void
add_stashes(json_t *refs, const struct strings *lines)
{
	for (size_t i = 0; i < lines->count; i++) {
		const char *id = strchr(lines->items[i], ' ');
		const char *text = strchr(lines->items[i], '\t');

		if (id == NULL || text == NULL || text < id)
			continue;

		AUTO_FREE char *name = format(STASH "%.*s", SHORT_ID, id + 1);

		put(refs, name, text + 1);
	}
	if (lines->count > 0)
		json_object_del(refs, "refs/stash");
}

json_t *
refs_at(
    const struct backup *backup, const char *repository, struct moment moment)
{
	AUTO_STRINGS struct strings packed =
	    lines_of(backup, repository, "packed-refs", moment);
	AUTO_STRINGS struct strings head =
	    lines_of(backup, repository, "HEAD", moment);
	AUTO_STRINGS struct strings stashes =
	    lines_of(backup, repository, "logs/refs/stash", moment);
	json_t *refs = json_object();

	if (refs == NULL)
		die_of_memory();
	if (head.count > 0)
		put(refs, "HEAD", head.items[0]);
	add_packed(refs, &packed);
	add_loose(refs, backup, repository, moment);
	add_stashes(refs, &stashes);
	return refs;
}

static char *
title(const char *name)
{
	if (after(name, BRANCHES) != NULL)
		return format("branch %s", after(name, BRANCHES));
	if (after(name, "refs/tags/") != NULL)
		return format("tag %s", after(name, "refs/tags/"));
	return xstrdup(name);
}

static char *
brief(const json_t *value)
{
	const char *text = json_string_value(value);

	if (text == NULL)
		return xstrdup("(none)");
	if (after(text, "ref: " BRANCHES) != NULL)
		return xstrdup(after(text, "ref: " BRANCHES));
	return format("%.*s", is_id(text) ? SHORT_ID : 60, text);
}

static void
add_move(struct strings *lines, const char *name, const json_t *old,
    const json_t *new)
{
	AUTO_FREE char *what = title(name);
	AUTO_FREE char *from = brief(old);
	AUTO_FREE char *to = brief(new);

	strings_addf(lines, "%s: %s -> %s", what, from, to);
}

size_t
refs_compare(json_t *old, json_t *new, struct strings *lines)
{
	const char *name;
	json_t *value;
	size_t gone = 0;

	json_object_foreach(old, name, value) {
		const json_t *now = json_object_get(new, name);

		if (!json_equal(value, now))
			add_move(lines, name, value, now);
		gone += now == NULL && !equal(name, "HEAD");
	}
	json_object_foreach(new, name, value)
		if (json_object_get(old, name) == NULL)
			add_move(lines, name, NULL, value);
	strings_sort(lines);
	return gone;
}

void
refs_not_back(json_t *old, json_t *left, json_t *now, struct strings *lines)
{
	const char *name;
	json_t *value;

	json_object_foreach(old, name, value) {
		if (json_equal(value, json_object_get(left, name)) ||
		    json_equal(value, json_object_get(now, name)))
			continue;

		AUTO_FREE char *what = title(name);
		AUTO_FREE char *was = brief(value);

		strings_addf(
		    lines, "%s does not go back; it was %s", what, was);
	}
}

/* Lines for git rev-list --stdin, or none if no branch has a new commit. */
static struct strings
walk_for(json_t *old, json_t *new)
{
	struct strings lines = { 0 };
	const char *name;
	json_t *value;

	json_object_foreach(new, name, value)
		if ((after(name, BRANCHES) != NULL || equal(name, "HEAD")) &&
		    is_id(json_string_value(value)) &&
		    !json_equal(value, json_object_get(old, name)))
			strings_addf(&lines, "%s\n", json_string_value(value));
	json_object_foreach(old, name, value)
		if (lines.count > 0 && is_id(json_string_value(value)))
			strings_addf(&lines, "^%s\n", json_string_value(value));
	return lines;
}

static bool
is_your_commit(const struct backup *backup, const char *repository,
    uint32_t save, const char *id)
{
	AUTO_FREE char *name = format("objects/%.2s/%s", id, id + 2);
	AUTO_FREE char *path = in_repository(repository, name);
	const struct version *object =
	    version_at(history_of(&backup->list, path), save);

	return object != NULL && (object->marks & MARK_YOURS) != 0;
}

/* git rev-list --header gives a commit's name, its headers and its message. */
static void
count_commit(const struct backup *backup, const char *repository, uint32_t save,
    char *text, struct commits *commits)
{
	const char *message = strstr(text, "\n\n");
	const char *signature = strstr(text, "\ngpgsig");
	const char *id = strsep(&text, "\n");

	if (!is_id(id) || is_your_commit(backup, repository, save, id))
		return;
	commits->all++;
	commits->bare +=
	    signature == NULL || (message != NULL && signature > message);
}

struct commits
commits_made(const struct backup *backup, const char *repository,
    struct range range, json_t *old, json_t *new)
{
	AUTO_STRINGS struct strings walk = walk_for(old, new);
	AUTO_STRINGS struct strings output = { 0 };
	struct commits commits = { 0 };

	if (walk.count == 0)
		return commits;

	AUTO_FREE char *name = in_repository(repository, "");
	AUTO_FREE char *folder = backup_place(backup, name);
	AUTO_FREE char *input = strings_join(&walk, "");
	AUTO_SCRATCH struct scratch scratch = scratch_make(folder, false);

	scratch_borrow(&scratch, folder, "objects");
	scratch_borrow(&scratch, folder, "shallow");
	scratch_put(&scratch, "walk", input, strlen(input));
	/* With a damaged repository, the commits that git got to still count.
	 */
	scratch_git(&scratch,
	    WORDS("rev-list", "--header", "--ignore-missing", "--stdin"),
	    "walk", &output);
	for (size_t i = 0; i < output.count; i++)
		count_commit(
		    backup, repository, range.after, output.items[i], &commits);
	return commits;
}
