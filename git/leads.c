#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/leads.h"

/* This limits the includes in total, since they can form a loop. */
#define INCLUDES_MAX 200
#define VARIABLES_MAX 1000
#define SHELL_BREAKS " \t\n;&|<>()'\"`!="

/* The settings whose value is a command that everyday git runs. */
static const char *const commands[] = { "hook.*.command", "core.fsmonitor",
	"core.editor", "core.pager", "core.sshcommand", "core.askpass",
	"sequence.editor", "pager.*", "filter.*.clean", "filter.*.smudge",
	"filter.*.process", "diff.external", "diff.*.textconv",
	"diff.*.command", "merge.*.driver", "trailer.*.cmd",
	"trailer.*.command", "gpg.program", "gpg.*.program",
	"credential.helper", "credential.*.helper", "interactive.difffilter",
	NULL };

struct search {
	const char *top; /* where git runs its hooks and commands */
	struct leads *leads;
	unsigned includes;
};

static void search_file(struct search *, const char *path);

/* Before git 2.52, ":(optional)" is part of the name, so both paths count. */
static void
add_path(const struct search *search, const char *value, struct strings *list)
{
	const char *rest = after(value, ":(optional)");

	strings_take(list, git_config_path(search->top, value));
	if (rest != NULL)
		strings_take(list, git_config_path(search->top, rest));
}

/* A word with no slash or dot is an argument, or a program on your PATH. */
static void
add_command(const struct search *search, const char *line)
{
	AUTO_STRINGS struct strings words = { 0 };

	add_path(search, line, &search->leads->files);
	strings_split(&words, line, SHELL_BREAKS);
	for (size_t i = 0; i < words.count; i++)
		if (*words.items[i] != '-' &&
		    strpbrk(words.items[i], "/.") != NULL)
			add_path(search, words.items[i], &search->leads->files);
}

/* A session can switch branch, so an include counts whatever its condition. */
static void
search_setting(struct search *search, const char *folder, const char *key,
    const char *value)
{
	if (equal(key, "core.hookspath"))
		add_path(search, value, &search->leads->paths);
	if (words_match(commands, key) && strpbrk(value, "/.") != NULL)
		add_command(search, value);
	if (!words_match(WORDS("include.path", "includeif.*.path"), key) ||
	    ++search->includes > INCLUDES_MAX)
		return;

	AUTO_FREE char *path = git_config_path(folder, value);

	search_file(search, path);
}

static void
search_pairs(
    struct search *search, const char *folder, const struct strings *pairs)
{
	for (size_t i = 0; i < pairs->count; i += 2)
		search_setting(
		    search, folder, pairs->items[i], pairs->items[i + 1]);
}

static void
search_text(struct search *search, const char *folder, const char *text)
{
	AUTO_STRINGS struct strings pairs = git_config_pairs(text);

	search_pairs(search, folder, &pairs);
}

static void
search_file(struct search *search, const char *path)
{
	AUTO_FREE char *folder = path_parent(path);
	AUTO_FREE char *text = read_file(path, GIT_CONFIG_MAX, NULL);

	strings_add(&search->leads->files, path);
	search_text(search, folder, text);
}

static void
search_variables(struct search *search)
{
	for (unsigned i = 0; i < VARIABLES_MAX; i++) {
		AUTO_FREE char *key_name = format("GIT_CONFIG_KEY_%u", i);
		AUTO_FREE char *value_name = format("GIT_CONFIG_VALUE_%u", i);

		if (env(key_name) == NULL)
			return;

		AUTO_FREE char *key = path_fold(env(key_name));

		if (env(value_name) != NULL)
			search_setting(
			    search, search->top, key, env(value_name));
	}
}

/* Your editor's git may lack a variable that your shell has, so all count. */
static void
search_outside(struct search *search)
{
	static const char *const places[][2] = {
		{ NULL, "/etc/gitconfig" },
		{ NULL, "/usr/local/etc/gitconfig" },
		{ NULL, "/opt/homebrew/etc/gitconfig" },
		{ NULL, "~/.gitconfig" },
		{ NULL, "~/.config/git/config" },
		{ "XDG_CONFIG_HOME", "git/config" },
		{ "GIT_CONFIG_GLOBAL", "" },
		{ "GIT_CONFIG_SYSTEM", "" },
	};

	for (size_t i = 0; i < COUNT(places); i++) {
		const char *base =
		    places[i][0] != NULL ? env(places[i][0]) : "/";
		AUTO_FREE char *path =
		    base != NULL ? git_config_path(base, places[i][1]) : NULL;

		if (path != NULL && *path == '/')
			search_file(search, path);
	}
	search_variables(search);
}

static char *
top_of(const char *folder, const struct strings *pairs)
{
	for (size_t i = 0; i < pairs->count; i += 2)
		if (equal(pairs->items[i], "core.worktree"))
			return git_config_path(folder, pairs->items[i + 1]);
	return path_parent(folder);
}

void
git_config_leads(const char *folder, const char *text, struct leads *leads)
{
	AUTO_STRINGS struct strings pairs = git_config_pairs(text);
	AUTO_FREE char *top = top_of(folder, &pairs);
	struct search search = { top, leads, 0 };

	search_pairs(&search, folder, &pairs);
	search_outside(&search);
}

static bool
holds(const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);

	return exists(path);
}

/*
 * Whether git would use the repository. Only then have its configs been judged.
 * Following those of any other folder would let a session choose guarded paths,
 * whose content the next launch would accept.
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
git_checkout_leads(const char *top, const char *project, struct leads *leads)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	struct search search = { top, leads, 0 };

	/* git writes ".git" before there is anything for it to lead to. */
	const char *known = is_checkout(top) ? top : project;

	if (!is_checkout(known) || !git_folders_find(known, &folders))
		return;

	AUTO_FREE char *shared = git_read(folders.common, "config");
	AUTO_FREE char *own = git_read(folders.own, "config.worktree");

	search_text(&search, folders.common, shared);
	search_text(&search, folders.own, own);
	search_outside(&search);
}
