#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "access/git_config.h"
#include "access/git_folder.h"
#include "access/git_guard.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/table.h"
#include "base/user.h"

/* In all, since they can form a loop. */
#define INCLUDES_MAX 200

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

/* Claude moves a record one folder down before it removes it. */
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

const char *const *
git_parts_roused_by(const char *name)
{
	static const char *const none[] = { NULL };
	AUTO_FREE char *folded = path_fold(name);

	return words_have(
		   WORDS("head", "objects", "refs", "commondir", "worktrees"),
		   folded)
	    ? git_part_names
	    : none;
}

/* A submodule's config says where its files are. */
static bool
stays_within(
    const struct node *config, const char *worktree, const char *project)
{
	AUTO_FREE char *path = git_config_path(config->parent->path, worktree);
	AUTO_FREE char *real = path_resolve(path);
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };

	/* The repository may be a grant of its own: see git_grant.h. */
	return path_within(real, project) != NULL ||
	    (git_folders_find(real, &folders) &&
		equal(folders.own, config->parent->path));
}

json_t *
git_config_known(const struct node *node)
{
	AUTO_FREE char *text = node_text(node, GIT_CONFIG_MAX);
	AUTO_STRINGS struct strings pairs = { 0 };
	struct table known = { json_object() };

	if (known.map == NULL)
		die_of_memory();
	if (text != NULL)
		git_config_parse(text, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2) {
		AUTO_FREE char *line =
		    format("%s\n%s", pairs.items[i], pairs.items[i + 1]);

		table_set(&known, line, 1);
	}
	return known.map;
}

static bool
config_harmless(const struct node *node, const char *text, const char *project,
    const json_t *yours, char **cut)
{
	AUTO_STRINGS struct strings all = { 0 };
	AUTO_STRINGS struct strings kept = { 0 };
	const bool clear = git_config_parse(text, &all);

	for (size_t i = 0; i < all.count; i += 2) {
		const char *key = all.items[i], *value = all.items[i + 1];
		AUTO_FREE char *line = format("%s\n%s", key, value);

		if (git_config_harmless(key, value) ||
		    json_object_get(yours, line) != NULL ||
		    (equal(key, "core.worktree") &&
			stays_within(node, value, project)))
			strings_add_all(&kept, WORDS(key, value));
	}
	*cut = git_config_text(&kept);
	return clear && kept.count == all.count;
}

bool
git_harmless(const struct node *node, enum git_part part, const char *project,
    const json_t *yours, char **cut)
{
	/* Whatever these lead to is judged in its turn. */
	if (part == GIT_FOLDER || part == GIT_POINTER)
		return true;
	if (part == GIT_HOOKS)
		return is_folder(node);

	AUTO_FREE char *text = node_text(node, GIT_CONFIG_MAX);

	/* A write through another name would go unnoticed. */
	if (text == NULL || node->st.st_nlink > 1)
		return false;
	if (part == GIT_CONFIG)
		return config_harmless(node, text, project, yours, cut);
	/* As git worktree add writes it, or is about to. */
	return (*text == '\0' || equal(text, "../..\n")) &&
	    git_is_record(node->parent);
}

static void
add_leads(const char *text, const char *folder, const char *top,
    unsigned *budget, struct strings *paths)
{
	AUTO_STRINGS struct strings pairs = { 0 };

	if (text != NULL)
		git_config_parse(text, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2) {
		if (equal(pairs.items[i], "core.hookspath"))
			strings_take(
			    paths, git_config_path(top, pairs.items[i + 1]));
		if (*budget == 0 ||
		    !words_match(WORDS("include.path", "includeif.*.path"),
			pairs.items[i]))
			continue;

		AUTO_FREE char *path =
		    git_config_path(folder, pairs.items[i + 1]);
		AUTO_FREE char *its_folder = path_parent(path);
		AUTO_FREE char *included =
		    read_file(path, GIT_CONFIG_MAX, NULL);

		--*budget;
		strings_add(paths, path);
		add_leads(included, its_folder, top, budget, paths);
	}
}

static char *
top_of(const struct node *config, const char *text)
{
	AUTO_STRINGS struct strings pairs = { 0 };

	if (text != NULL)
		git_config_parse(text, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2)
		if (equal(pairs.items[i], "core.worktree"))
			return git_config_path(
			    config->parent->path, pairs.items[i + 1]);
	return path_parent(config->parent->path);
}

static void
text_leads(
    const char *text, const char *in, const char *top, struct strings *paths)
{
	static const char *const global[] = { ".gitconfig",
		".config/git/config" };

	unsigned budget = INCLUDES_MAX;

	add_leads(text, in, top, &budget, paths);
	for (size_t i = 0; i < COUNT(global); i++) {
		AUTO_FREE char *path = path_join(you()->home, global[i]);
		AUTO_FREE char *folder = path_parent(path);
		AUTO_FREE char *yours = read_file(path, GIT_CONFIG_MAX, NULL);

		add_leads(yours, folder, top, &budget, paths);
	}
}

void
git_config_leads(const struct node *node, struct strings *paths)
{
	AUTO_FREE char *text = node_text(node, GIT_CONFIG_MAX);
	AUTO_FREE char *top = top_of(node, text);

	text_leads(text, node->parent->path, top, paths);
}

static bool
holds(const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);

	return exists(path);
}

/*
 * Only then have its configs been judged. What another led to would be the
 * session's choice, and the next launch would trust it.
 */
static bool
is_checkout(const char *top)
{
	AUTO_GIT_FOLDERS struct git_folders found = { 0 };

	return git_folders_find(top, &found) &&
	    holds(found.common, "objects") && holds(found.common, "refs") &&
	    (equal(found.own, found.common) || holds(found.own, "commondir"));
}

void
git_checkout_leads(const char *top, const char *project, struct strings *paths)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };

	/* git writes ".git" before there is anything for it to lead to. */
	const char *known = is_checkout(top) ? top : project;

	if (!is_checkout(known) || !git_folders_find(known, &folders))
		return;

	AUTO_FREE char *shared = git_read(folders.common, "config");
	AUTO_FREE char *own = git_read(folders.own, "config.worktree");

	text_leads(shared, folders.common, top, paths);
	text_leads(own, folders.own, top, paths);
}
