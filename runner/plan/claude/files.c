#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/plan/claude/files.h"
#include "runner/plan/expose.h"
#include "sync/settings.h"

/* How far down links are looked for, and how far imports are followed. */
#define LEVELS 4
#define IMPORT_HOPS 5
#define TEXT_MAX ((size_t)4 << 20)

static const char *const shared[] = { "CLAUDE.md", "agents", "commands",
	"hooks", "keybindings.json", "output-styles", "rules", "scripts",
	"skills", "themes", "workflows", NULL };

char *
claude_path(const char *name)
{
	AUTO_FREE char *settings = settings_path();
	AUTO_FREE char *named = path_parent(settings);
	AUTO_FREE char *folder =
	    *named == '/' ? xstrdup(named) : path_resolve(named);

	return path_join(folder, name);
}

void
protect_original(struct plan *plan, const char *path)
{
	AUTO_FREE char *real = realpath(path, NULL);

	if (real != NULL && plan->project != NULL &&
	    path_below(real, plan->project))
		steps_add(&plan->request.view, VIEW_READ, real, NULL);
}

/* A resolved folder that is being looked through. */
struct place {
	const char *real;
	const char *name; /* from ~/.claude; NULL to follow no link */
	bool imported;	  /* its links may be someone else's */
	unsigned levels;
	struct strings *passed_over;
};

static bool
is_skill(const char *real)
{
	AUTO_FREE char *text = path_join(real, "SKILL.md");

	return equal(path_name(real), "SKILL.md") || access(text, F_OK) == 0;
}

/*
 * A link in a skill or repository of someone else's could lead to any file of
 * yours. It is followed only to another skill, or to a path that ends in the
 * link's own name, as in a dotfiles folder.
 */
static bool
follow_link(struct plan *plan, const struct place *link, const char *path)
{
	if (!link->imported || is_skill(link->real) ||
	    ends_with(link->real, link->name))
		return expose_readonly(plan, path);
	strings_add(link->passed_over, path);
	return false;
}

/* Hides the path if it is denied. True for a folder or link to look into. */
static bool
leads_on(struct plan *plan, const struct place *folder, const char *path,
    mode_t mode)
{
	if (words_have(WORDS(".git", ".venv", "node_modules"), path_name(path)))
		return false;
	if (S_ISLNK(mode))
		return folder->name != NULL;
	return !expose_hides(plan, path, S_ISDIR(mode)) && S_ISDIR(mode);
}

/*
 * Hides what is denied in a folder. Unless its name is NULL, also exposes what
 * its links lead to.
 */
static void
survey(struct plan *plan, const struct place *folder)
{
	AUTO_CLOSE int fd =
	    open(folder->real, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (fd == -1 || folder->levels == 0 || list_folder(fd, &names) == -1)
		return;
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(folder->real, names.items[i]);

		if (fstatat(fd, names.items[i], &st, AT_SYMLINK_NOFOLLOW) ==
			-1 ||
		    !leads_on(plan, folder, path, st.st_mode))
			continue;

		AUTO_FREE char *real = path_resolve(path);
		AUTO_FREE char *name = folder->name != NULL
		    ? path_join(folder->name, names.items[i])
		    : NULL;
		const struct place child = { real, name,
			folder->imported || strings_has(&names, ".git"),
			folder->levels - 1, folder->passed_over };

		if (S_ISDIR(st.st_mode) || follow_link(plan, &child, path))
			survey(plan, &child);
	}
}

void
expose_folder(struct plan *plan, const char *path)
{
	AUTO_FREE char *real = path_resolve(path);

	/* With an account, the ACLs close what is denied there. */
	if (expose_readonly(plan, path) && !plan->walls.account)
		survey(plan, &(struct place){ .real = real, .levels = LEVELS });
}

static void
report_passed_over(const struct plan *plan, const struct strings *links)
{
	for (size_t i = 0; i < links->count; i++) {
		AUTO_FREE char *real = realpath(links->items[i], NULL);

		if (real != NULL && !plan_shows(plan, real))
			warning(
			    "left out %s, where the link %s leads; if you want that shown, use --ro-allow",
			    real, links->items[i]);
	}
}

/* Gives a file of yours the same name in the session's home. */
static void
mirror(struct plan *plan, const char *path)
{
	AUTO_FREE char *claude = claude_path("");
	AUTO_FREE char *real = path_resolve(path);
	const char *within = path_within(path, claude);
	const char *name =
	    within != NULL ? within : path_within(path, you()->home);

	if (!expose_readonly(plan, path) || name == NULL ||
	    strstr(name, "..") != NULL)
		return;

	AUTO_FREE char *top = xstrndup(name, strcspn(name, "/"));
	AUTO_FREE char *link = path_join(within != NULL ? ".claude" : "", name);

	if (equal(top, ".claude") ||
	    (within != NULL && words_have(shared, top)))
		return;
	plan_home_step(plan, STORE_LINK, link, real);
}

/* NULL unless the word is a path from the root or the home. */
static char *
expand(const char *word)
{
	return *word == '/' || path_in_home(word) != NULL ? expand_home(word)
							  : NULL;
}

/* A file that sessions can write may name nothing beyond its own project. */
static bool
may_name(const struct plan *plan, const char *file, const char *path)
{
	AUTO_FREE char *from = path_resolve(file);
	AUTO_FREE char *to = path_resolve(path);
	const char *project = project_holding(plan, from);
	struct stat st;

	return stat(to, &st) == 0 && S_ISREG(st.st_mode) &&
	    (project == NULL || path_within(to, project));
}

static void
expose_imports(
    struct plan *plan, const char *file, unsigned hops, struct strings *seen)
{
	AUTO_FREE char *text = read_file(file, TEXT_MAX, NULL);
	AUTO_FREE char *real = path_resolve(file);
	AUTO_FREE char *folder = path_parent(file);
	AUTO_FREE char *real_folder = path_parent(real);
	AUTO_STRINGS struct strings words = { 0 };
	AUTO_STRINGS struct strings paths = { 0 };

	if (text == NULL || hops == 0 || strings_has(seen, file))
		return;
	strings_add(seen, file);
	strings_split(&words, text, " \t\r\n");
	for (size_t i = 0; i < words.count; i++) {
		const char *name = after(words.items[i], "@");

		if (name == NULL || !words_match(WORDS("*.md", "*.txt"), name))
			continue;

		char *absolute = expand(name);

		if (after(name, "./") != NULL)
			name += 2;
		strings_take(&paths,
		    absolute != NULL ? absolute : path_join(folder, name));
		if (absolute == NULL && !equal(folder, real_folder))
			strings_take(&paths, path_join(real_folder, name));
	}
	for (size_t i = 0; i < paths.count; i++)
		if (may_name(plan, file, paths.items[i]) &&
		    expose_readonly(plan, paths.items[i])) {
			mirror(plan, paths.items[i]);
			expose_imports(plan, paths.items[i], hops - 1, seen);
		}
}

void
expose_claude_files(struct plan *plan)
{
	AUTO_STRINGS struct strings passed_over = { 0 }, seen = { 0 };

	for (const char *const *name = shared; *name != NULL; name++) {
		AUTO_FREE char *path = claude_path(*name);
		AUTO_FREE char *link = path_join(".claude", *name);
		AUTO_FREE char *real = expose_readonly(plan, path)
		    ? path_resolve(path)
		    : xstrdup("");

		plan_home_step(plan, STORE_LINK, link, real);
		if (*real == '\0')
			continue;
		protect_original(plan, real);
		survey(plan,
		    &(struct place){ real, *name, equal(*name, "skills"),
			LEVELS, &passed_over });
		if (equal(*name, "CLAUDE.md"))
			expose_imports(plan, path, IMPORT_HOPS, &seen);
	}
	report_passed_over(plan, &passed_over);
}

/*
 * Only scripts are exposed, and not a file that a command reads, such as a key.
 */
static bool
is_script(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 &&
	    ((st.st_mode & S_IXUSR) != 0 ||
		words_match(
		    WORDS("*.sh", "*.py", "*.[jt]s", "*.[cm]js", "*.rb"),
		    path));
}

static void
expose_command(struct plan *plan, const char *command, const char *file)
{
	AUTO_STRINGS struct strings words = { 0 };

	strings_add(&words, command);
	strings_split(&words, command, " \t\n\"';|&()");
	for (size_t i = 0; i < words.count; i++) {
		AUTO_FREE char *path = expand(words.items[i]);

		if (path != NULL && is_script(path) &&
		    may_name(plan, file, path))
			mirror(plan, path);
	}
}

void
expose_scripts(struct plan *plan, json_t *value, const char *file)
{
	const char *key;
	json_t *member;
	size_t i;

	if (json_is_string(value))
		expose_command(plan, json_string_value(value), file);
	json_array_foreach(value, i, member)
		expose_scripts(plan, member, file);
	json_object_foreach(value, key, member)
		if (!equal(key, "env"))
			expose_scripts(plan, member, file);
}
