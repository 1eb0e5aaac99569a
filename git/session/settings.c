#include <string.h>

#include "access/judge/package_settings.h"
#include "access/ownership/draft.h"
#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/session/errands.h"
#include "git/session/settings.h"
#include "runner/plan/expose.h"

/* git has the same limit on depth. */
#define INCLUDE_DEPTH_MAX 10
#define INCLUDES_MAX 100
#define SETTINGS_MAX 10000

static const char *const harmless[] = { "user.name", "user.email",
	"user.useconfigonly", "author.*", "committer.*", "core.autocrlf",
	"core.eol", "core.safecrlf", "core.whitespace", "core.quotepath",
	"core.abbrev", "core.commentchar", "core.precomposeunicode",
	"init.defaultbranch", "advice.*", "color.*", "column.*", "i18n.*",
	"status.*", "grep.*", "pretty.*", "log.date", "log.decorate",
	"log.follow", "format.pretty", "format.signoff", "apply.whitespace",
	"diff.algorithm", "diff.renames", "diff.renamelimit", "diff.context",
	"diff.colormoved*", "diff.mnemonicprefix", "diff.noprefix",
	"diff.submodule", "merge.conflictstyle", "merge.ff", "merge.log",
	"merge.autostash", "rebase.*", "rerere.*", "pull.rebase", "pull.ff",
	"push.default", "push.autosetupremote", "push.followtags",
	"fetch.prune", "fetch.prunetags", "branch.sort", "branch.autosetup*",
	"checkout.defaultremote", "tag.sort", "commit.verbose",
	"commit.cleanup", "submodule.recurse", "protocol.*allow",
	"*.fsckobjects", "filter.lfs.*", NULL };

struct reading {
	struct plan *plan;
	struct git_folders folders;
	unsigned includes;
	char *ignore, *attributes; /* the paths of your files */
};

static void read_yours(
    struct reading *, const char *path, unsigned depth, struct strings *kept);

static bool
is_harmless(const char *key, const char *value)
{
	/* A command line, or an address with a user, may hold a token. */
	if (after(key, "alias.") != NULL)
		return *value != '!' && *value != '-' &&
		    strstr(value, "://") == NULL;
	if (words_match(WORDS("url.https://*.insteadof"), key))
		return strpbrk(key, "@?") == NULL && !has_random_word(key) &&
		    !words_match(WORDS("*:*:*@*", "[Hh][Tt][Tt][Pp]*://*[@?]*"),
			value) &&
		    !has_random_word(value);
	if (equal(key, "core.hookspath"))
		return *value != '/' && *value != '~';
	return words_match(harmless, key);
}

static bool
are_related(const char *a, const char *b)
{
	return b != NULL &&
	    (strncasecmp(a, b, strlen(a)) == 0 || path_within(a, b) != NULL);
}

/*
 * Rewrites the key of a conditional include with an absolute path, since the
 * session's git has another home. Returns NULL for a condition on some other
 * folder, which the session need not know of.
 */
static char *
translate(const struct reading *reading, const char *key, const char *folder)
{
	if (!words_match(
		WORDS("includeif.gitdir:*", "includeif.gitdir/i:*"), key))
		return xstrdup(key);

	const char *pattern = strchr(key, ':') + 1;

	if (!words_match(WORDS("/*", "~/*", "./*"), pattern))
		return xstrdup(key);

	AUTO_FREE char *whole = git_config_path(folder, pattern);
	AUTO_FREE char *fixed = xstrndup(whole, strcspn(whole, "*?["));
	AUTO_FREE char *parent =
	    xstrndup(fixed, (size_t)(strrchr(fixed, '/') - fixed));
	AUTO_FREE char *real =
	    *parent != '\0' ? path_resolve(parent) : xstrdup("");

	if (!are_related(real, reading->folders.own) &&
	    !are_related(real, reading->plan->project))
		return NULL;
	return format("%.*s%s%s", (int)(pattern - key), key, real,
	    whole + strlen(parent));
}

static void
put_settings(struct plan *plan, const char *name, const struct strings *pairs)
{
	AUTO_FREE char *text = git_config_text(pairs);

	plan_home_file(plan, name, text);
}

static void
include_if(struct reading *reading, const char *key, const char *path,
    unsigned depth, struct strings *kept)
{
	AUTO_FREE char *name =
	    format(".config/git/include-%u", reading->includes);
	AUTO_STRINGS struct strings theirs = { 0 };

	read_yours(reading, path, depth, &theirs);
	put_settings(reading->plan, name, &theirs);
	strings_add(kept, key);
	strings_take(kept, plan_home_path(reading->plan, name));
}

static void
include(struct reading *reading, const char *from, char *const setting[2],
    unsigned depth, struct strings *kept)
{
	AUTO_FREE char *folder = path_parent(from);
	AUTO_FREE char *path = git_config_path(folder, setting[1]);
	AUTO_FREE char *key = translate(reading, setting[0], folder);

	if (key == NULL || depth > INCLUDE_DEPTH_MAX ||
	    ++reading->includes > INCLUDES_MAX)
		return;
	if (equal(key, "include.path"))
		read_yours(reading, path, depth, kept);
	else
		include_if(reading, key, path, depth, kept);
}

/*
 * The named file is copied into the session. So a config that a session can
 * write may only name a file that is called like an ignore or attributes file.
 */
static void
name_file(
    const struct plan *plan, const char *from, char **file, const char *value)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if ((!trail_follow(&trail, plan, from) || trail.planted ||
		project_holding(plan, trail.real) != NULL) &&
	    !words_match(WORDS("*ignore*", "*exclude*", "*attributes*"),
		path_name(value)))
		return;
	free_pointer(file);
	*file = git_config_path(you()->home, value);
}

static void
read_yours(struct reading *reading, const char *path, unsigned depth,
    struct strings *kept)
{
	AUTO_FREE char *text = read_file(path, GIT_CONFIG_MAX, NULL);
	AUTO_STRINGS struct strings pairs = { 0 };

	if (text != NULL)
		git_config_parse(text, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2) {
		const char *key = pairs.items[i], *value = pairs.items[i + 1];

		if (words_match(WORDS("include.path", "includeif.*.path"), key))
			include(
			    reading, path, &pairs.items[i], depth + 1, kept);
		else if (equal(key, "core.excludesfile"))
			name_file(reading->plan, path, &reading->ignore, value);
		else if (equal(key, "core.attributesfile"))
			name_file(
			    reading->plan, path, &reading->attributes, value);
		else if (equal(key, "commit.gpgsign"))
			reading->plan->signs_by_default =
			    git_config_is_true(value);
		else if (is_harmless(key, value))
			strings_add_all(kept, WORDS(key, value));
	}
}

/* A session could turn a file in its project into a link to a secret. */
static void
copy_file(
    struct plan *plan, const char *path, const char *name, const char *ours)
{
	AUTO_FREE char *text = read_unplanted(plan, path, GIT_CONFIG_MAX);
	AUTO_FREE char *whole =
	    format("%s\n%s", text != NULL ? text : "", ours);

	plan_home_file(plan, name, whole);
}

/*
 * Without a view, a repository within reach could be another user's. So
 * safe.directory names the project and each submodule, and is not "*".
 */
static void
trust(const char *top, struct strings *kept)
{
	AUTO_FREE char *text = git_read(top, ".gitmodules");
	AUTO_STRINGS struct strings pairs = { 0 };

	strings_add_all(kept, WORDS("safe.directory", top, "safe.directory"));
	strings_addf(kept, "%s/*", top);
	if (text != NULL)
		git_config_parse(text, &pairs);
	for (size_t i = 0; i < pairs.count && kept->count < SETTINGS_MAX;
	     i += 2) {
		AUTO_FREE char *named = path_join(top, pairs.items[i + 1]);
		AUTO_FREE char *path = path_resolve(named);

		if (words_match(WORDS("submodule.*.path"), pairs.items[i]) &&
		    path_below(path, top))
			trust(path, kept);
	}
}

static void
add_ours(const struct plan *plan, struct strings *kept)
{
	if (plan->walls.confinement)
		strings_add_all(kept, WORDS("safe.directory", "*"));
	for (size_t i = 0; i < plan->trees.count && !plan->walls.confinement;
	     i++)
		trust(plan->trees.items[i], kept);
	/* In the view, your files seem to have another owner and group. */
	strings_add_all(kept, WORDS("core.checkstat", "minimal"));
	/* We change the ACLs of files that git has just written. */
	strings_add_all(kept, WORDS("core.trustctime", "false"));
	/*
	 * Other worktrees' logs are read-only, and git gc would stop at them.
	 */
	strings_add_all(kept,
	    WORDS("gc.reflogexpire", "never", "gc.reflogexpireunreachable",
		"never"));
}

/*
 * git add -f overrides an ignore rule and a mark in the index, but not a clean
 * filter that fails. The filter also runs for the same name in other checkouts,
 * so it fails only on a mount point, which a stand-in is.
 */
static void
refuse_stand_ins(struct strings *kept)
{
	static const char clean[] =
	    "mountpoint -q -- %f 2>/dev/null || exec cat; "
	    "printf '%%s is a stand-in for a denied file, and cannot be committed. "
	    "To open the file, run this outside the session: claude-safe-grant-access %%s\\n' "
	    "%f %f >&2; exit 1";

	strings_add_all(kept,
	    WORDS("filter." GIT_STAND_IN_FILTER ".clean", clean,
		"filter." GIT_STAND_IN_FILTER ".smudge", "cat",
		"filter." GIT_STAND_IN_FILTER ".required", "true"));
}

/*
 * Settings in the environment overrule the repository's. Signing is off until
 * you allow that errand, because a session does not have your keys.
 */
static void
overrule(struct plan *plan, struct strings *kept)
{
	struct request *request = &plan->request;
	AUTO_STRINGS struct strings pairs = { 0 };

	strings_add_all(&pairs,
	    WORDS("commit.gpgsign", "false", "tag.gpgsign", "false",
		"gc.worktreepruneexpire", "never"));
	git_plan_errands(plan, kept, &pairs);

	AUTO_FREE char *count = format("%zu", pairs.count / 2);

	for (size_t i = 0; i < pairs.count; i += 2) {
		AUTO_FREE char *key = format("GIT_CONFIG_KEY_%zu", i / 2);
		AUTO_FREE char *value = format("GIT_CONFIG_VALUE_%zu", i / 2);

		request_setenv(request, key, pairs.items[i]);
		request_setenv(request, value, pairs.items[i + 1]);
	}
	request_setenv(request, "GIT_CONFIG_COUNT", count);
}

static void
pass_identity(struct request *request)
{
	static const char *const names[] = { "GIT_AUTHOR_NAME",
		"GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
		"EMAIL" };

	for (size_t i = 0; i < COUNT(names); i++)
		request_setenv(request, names[i], env(names[i]));
}

/*
 * npm install has husky write its files again in place, which fails once you
 * have accepted them. HUSKY=0 stops that, and would stop the hooks too but for
 * init.sh. Files that are held are still the runner's, and can be written.
 */
static void
calm_husky(struct plan *plan)
{
	AUTO_FREE char *file = plan->project != NULL
	    ? path_join(plan->project, ".husky/_/.gitignore")
	    : NULL;
	struct stat st;

	if (file == NULL || lstat(file, &st) == -1 || st.st_uid != you()->uid)
		return;
	request_setenv(&plan->request, "HUSKY", "0");
	plan_home_file(plan, ".config/husky/init.sh", "unset HUSKY\n");
}

void
plan_git_settings(struct plan *plan)
{
	AUTO_FREE char *folder = git_global_folder();
	AUTO_STRINGS struct strings files = git_global_files();
	AUTO_STRINGS struct strings kept = { 0 };
	struct reading reading = { .plan = plan,
		.ignore = path_join(folder, "ignore"),
		.attributes = path_join(folder, "attributes") };

	/* A .git that is a file could lead to any repository of yours. */
	if (plan->project != NULL &&
	    git_folders_find(plan->project, &reading.folders) &&
	    (plan->repository != NULL ||
		path_below(reading.folders.common, plan->project)))
		plan->git_folder =
		    xstrdup(plan->repository != NULL ? plan->repository
						     : reading.folders.common);
	for (size_t i = 0; i < files.count; i++)
		read_yours(&reading, files.items[i], 0, &kept);
	plan->signs_by_default &= plan->git_folder != NULL;
	add_ours(plan, &kept);
	git_use_tokens(plan, &kept);
	overrule(plan, &kept);
	if (plan_mounts(plan))
		refuse_stand_ins(&kept);
	strings_add(&kept, "core.excludesfile");
	strings_take(&kept, plan_home_path(plan, GIT_IGNORE_FILE));
	put_settings(plan, ".gitconfig", &kept);
	copy_file(plan, reading.ignore, GIT_IGNORE_FILE, DRAFT_PREFIX "*\n");
	copy_file(plan, reading.attributes, GIT_ATTRIBUTES_FILE, "");
	calm_husky(plan);
	pass_identity(&plan->request);
	git_folders_free(&reading.folders);
	free_pointer(&reading.ignore);
	free_pointer(&reading.attributes);
}
