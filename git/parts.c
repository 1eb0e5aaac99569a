#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/parts.h"

const char *const git_part_names[] = { "config", "config.worktree", "hooks",
	"commondir", "gitdir", NULL };

static bool
has(const struct node *folder, const char *name)
{
	struct stat st;

	return fstatat(folder->fd, name, &st, AT_SYMLINK_NOFOLLOW) == 0;
}

/*
 * git takes any folder of this shape for a repository, whatever its name. One
 * that a worktree's record leads to needs no HEAD.
 */
static bool
is_repository(const struct node *folder)
{
	if (node_is(folder, ".git"))
		return true;
	if (has(folder, "HEAD"))
		return has(folder, "objects") || has(folder, "commondir");
	return has(folder, "objects") && has(folder, "refs") &&
	    (node_is(folder, "worktrees") || has(folder, "worktrees"));
}

/* Claude moves a record one folder down before removing it, so both count. */
bool
git_is_record(const struct node *folder)
{
	const struct node *above = folder->parent;

	return above != NULL && above->parent != NULL &&
	    (equal(above->name, "worktrees") ||
		equal(above->parent->name, "worktrees"));
}

enum git_part
git_part(const struct node *node)
{
	const char *const *name = git_part_names;

	if (node_is(node, ".git"))
		return is_folder(node) ? GIT_FOLDER : GIT_POINTER;
	while (*name != NULL && !node_is(node, *name))
		name++;
	if (*name == NULL || !is_repository(node->parent))
		return GIT_NOTHING;
	if (equal(*name, "hooks"))
		return GIT_HOOKS;
	if (equal(*name, "gitdir"))
		return GIT_POINTER;
	return equal(*name, "commondir") ? GIT_COMMON : GIT_CONFIG;
}

bool
git_may_make_repository(const char *name)
{
	AUTO_FREE char *folded = path_fold(name);

	return words_have(
	    WORDS("head", "objects", "refs", "commondir", "worktrees"), folded);
}

/* A submodule's config says where its files are. */
static bool
stays_within(
    const struct node *config, const char *worktree, const char *project)
{
	AUTO_FREE char *path = git_config_path(config->parent->path, worktree);
	AUTO_FREE char *real = path_resolve(path);
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };

	/* The repository may be a grant of its own: see repositories.h. */
	return path_within(real, project) != NULL ||
	    (git_folders_find(real, &folders) &&
		equal(folders.own, config->parent->path));
}

bool
git_is_own(const struct node *node, const char *project)
{
	const enum git_part part = git_part(node);
	const char *rest = path_within(node->path, project);

	if (part == GIT_NOTHING || rest == NULL)
		return false;
	if (*rest == '\0' || equal(rest, ".git"))
		return true;
	if (after(rest, ".git/") != NULL)
		rest = after(rest, ".git/");
	return (part == GIT_CONFIG || part == GIT_HOOKS) &&
	    (strchr(rest, '/') == NULL ||
		(after(rest, "modules/") != NULL &&
		    strstr(node->path, ".git/modules/") != NULL));
}

/* Returns a set of each key, and of each key joined to its value. */
static struct table
settings_in(const char *text)
{
	AUTO_STRINGS struct strings pairs = git_config_pairs(text);
	struct table settings = { 0 };

	for (size_t i = 0; i < pairs.count; i += 2) {
		AUTO_FREE char *line =
		    format("%s\n%s", pairs.items[i], pairs.items[i + 1]);

		table_set(&settings, pairs.items[i], 1);
		table_set(&settings, line, 1);
	}
	return settings;
}

/*
 * A remote of yours with another address would take your next push elsewhere.
 */
static bool
redirects(const struct table *yours, const char *key)
{
	if (!words_match(WORDS("remote.*.url", "remote.*.pushurl"), key))
		return false;

	AUTO_FREE char *url =
	    format("%.*s.url", (int)(strrchr(key, '.') - key), key);

	return table_get(yours, url) != 0;
}

static bool
config_harmless(const struct node *node, const char *text,
    const char *your_text, const char *project)
{
	AUTO_TABLE struct table yours = settings_in(your_text);
	AUTO_STRINGS struct strings pairs = { 0 };
	bool harmless = git_config_parse(text, &pairs);

	for (size_t i = 0; i < pairs.count && harmless; i += 2) {
		const char *key = pairs.items[i], *value = pairs.items[i + 1];
		AUTO_FREE char *line = format("%s\n%s", key, value);

		harmless = table_get(&yours, line) != 0 ||
		    (git_config_harmless(key, value) &&
			!redirects(&yours, key)) ||
		    (equal(key, "core.worktree") &&
			stays_within(node, value, project));
	}
	return harmless;
}

bool
git_is_sample(const struct node *node)
{
	return S_ISREG(node->st.st_mode) && ends_with(node->name, ".sample") &&
	    git_part(node->parent) == GIT_HOOKS;
}

bool
git_harmless(const struct node *node, const char *text, const char *yours,
    const char *project)
{
	const enum git_part part = text != NULL ? git_part(node) : GIT_NOTHING;

	if (git_is_sample(node))
		return true;
	if (part == GIT_CONFIG)
		return config_harmless(node, text, yours, project);
	/* git worktree add makes "commondir" empty, and then writes this. */
	return part == GIT_COMMON && (*text == '\0' || equal(text, "../..\n"));
}
