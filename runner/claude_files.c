#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "runner/claude_files.h"
#include "runner/offer.h"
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

/* Hides what is denied in a resolved folder, and perhaps follows its links. */
static void
survey(struct plan *plan, const char *folder, unsigned levels, bool follow)
{
	AUTO_CLOSE int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (fd == -1 || levels == 0 || list_folder(fd, &names) == -1)
		return;
	/* The links in a clone are its author's. */
	if (levels < LEVELS && strings_has(&names, ".git"))
		follow = false;
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		AUTO_FREE char *path = path_join(folder, name);

		if (words_have(WORDS(".git", ".venv", "node_modules"), name) ||
		    fstatat(fd, name, &st, AT_SYMLINK_NOFOLLOW) == -1)
			continue;
		if (S_ISLNK(st.st_mode)
			? !follow || !offer(plan, path)
			: offer_hides(plan, path, S_ISDIR(st.st_mode)) ||
			    S_ISREG(st.st_mode))
			continue;

		AUTO_FREE char *real = path_resolve(path);

		survey(plan, real, levels - 1, follow);
	}
}

void
offer_folder(struct plan *plan, const char *path)
{
	AUTO_FREE char *real = path_resolve(path);

	/* With an account, the ACLs hide it. */
	if (offer(plan, path) && !plan->walls.account)
		survey(plan, real, LEVELS, false);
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

	if (!offer(plan, path) || name == NULL || strstr(name, "..") != NULL)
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
	for (const char *const *home = WORDS("~/", "$HOME/", "${HOME}/");
	     *home != NULL; home++)
		if (after(word, *home) != NULL)
			return path_join(you()->home, after(word, *home));
	return *word == '/' ? xstrdup(word) : NULL;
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
offer_imports(struct plan *plan, const char *file, unsigned hops)
{
	AUTO_FREE char *text = read_file(file, TEXT_MAX, NULL);
	AUTO_FREE char *real = path_resolve(file);
	AUTO_FREE char *folder = path_parent(file);
	AUTO_FREE char *real_folder = path_parent(real);
	AUTO_STRINGS struct strings words = { 0 };
	AUTO_STRINGS struct strings paths = { 0 };
	static struct strings seen;

	if (text == NULL || hops == 0 || strings_has(&seen, file))
		return;
	strings_add(&seen, file);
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
		    offer(plan, paths.items[i])) {
			mirror(plan, paths.items[i]);
			offer_imports(plan, paths.items[i], hops - 1);
		}
}

void
offer_claude_files(struct plan *plan)
{
	for (const char *const *name = shared; *name != NULL; name++) {
		AUTO_FREE char *path = claude_path(*name);
		AUTO_FREE char *link = path_join(".claude", *name);
		AUTO_FREE char *real =
		    offer(plan, path) ? path_resolve(path) : xstrdup("");

		plan_home_step(plan, STORE_LINK, link, real);
		if (*real == '\0')
			continue;
		protect_original(plan, real);
		survey(plan, real, LEVELS, true);
		if (equal(*name, "CLAUDE.md"))
			offer_imports(plan, path, IMPORT_HOPS);
	}
}

/* What a command only reads, such as a file with a key, is not shown. */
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
offer_command(struct plan *plan, const char *command, const char *file)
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
offer_scripts(struct plan *plan, json_t *value, const char *file)
{
	const char *key;
	json_t *member;
	size_t i;

	if (json_is_string(value))
		offer_command(plan, json_string_value(value), file);
	json_array_foreach(value, i, member)
		offer_scripts(plan, member, file);
	json_object_foreach(value, key, member)
		if (!equal(key, "env"))
			offer_scripts(plan, member, file);
}
