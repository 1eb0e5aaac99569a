#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/accepted.h"
#include "policy/deny_glob.h"
#include "policy/deny_load.h"
#include "policy/deny_match.h"
#include "policy/deny_parse.h"
#include "policy/deny_shipped.h"
#include "policy/held.h"
#include "policy/lines.h"
#include "policy/open_trees.h"

#define SYSTEM_LIST SYSCONFDIR "/claude-safe/" DENY_LIST
#define FILES_MAX 64
/* This limits a project's rules that each path may have to be tried against. */
#define COSTLY_MAX 1000
#define AUTO_LIST __attribute__((cleanup(deny_list_free)))

struct loader {
	const struct policy_sources *sources;
	struct policy *policy;
	enum rule_origin origin;
	unsigned list;
	bool shipped_due; /* the shipped rules go beneath the next list */
	size_t rules, costly;
	struct strings seen; /* for this origin: each file is read once */
};

static void load_include(struct loader *, const char *, const struct include *);

static void
refuse_ambiguous(const struct loader *loader, const struct rule *rule)
{
	const struct policy_sources *sources = loader->sources;
	const char *root = sources->root ? sources->root : sources->project;
	const char *rest;

	if (rule->anchor != AT_ROOT || strstr(rule->text, "//") != NULL ||
	    root == NULL || equal(root, "/"))
		return;

	AUTO_FREE char *fixed = glob_fixed(rule->pattern, &rest);
	AUTO_FREE char *path = path_join(root, fixed);
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_HANDLE);

	if (fd != -1)
		die("%s:%u: /%s is ambiguous; write ./%s for the project's, or //%s for the absolute path",
		    rule->file, rule->line, rule->pattern, rule->pattern,
		    rule->pattern);
}

/* Paths are matched resolved, and ~/.aws may be a link into dotfiles. */
static char *
resolved_pattern(const struct rule *rule)
{
	const char *rest;

	if (rule->anchor < AT_HOME || rule->exception ||
	    rule->origin == FROM_PROJECT)
		return NULL;

	AUTO_FREE char *fixed = glob_fixed(rule->pattern, &rest);
	AUTO_FREE char *path =
	    path_join(rule->anchor == AT_HOME ? you()->home : "/", fixed);
	AUTO_FREE char *real = realpath(path, NULL);

	if (real == NULL || equal(real, path) || equal(real, "/"))
		return NULL;

	AUTO_FREE char *quoted = glob_quote(real + 1);

	return path_join(quoted, rest);
}

static void
add_rule(struct loader *loader, const char *file, struct rule rule)
{
	if (rule.file == NULL)
		rule.file = file;
	rule.origin = loader->origin;
	rule.list = loader->list;
	if (++loader->rules > RULES_MAX)
		die("%s:%u: more than %d rules in all", file, rule.line,
		    RULES_MAX);
	if (rule.origin == FROM_PROJECT && strpbrk(rule.text, "!*?[\\") &&
	    ++loader->costly > COSTLY_MAX)
		die("%s:%u: a project may have %d rules with a wildcard or a !",
		    file, rule.line, COSTLY_MAX);
	refuse_ambiguous(loader, &rule);

	AUTO_FREE char *also = resolved_pattern(&rule);

	policy_add(loader->policy, &rule, also);
}

static void
load_text(
    struct loader *loader, const char *file, const char *text, size_t length)
{
	AUTO_LIST struct deny_list list = { 0 };
	const char *error = deny_parse(&list, text, length);

	if (error != NULL)
		die("%s:%u: %s", file, list.error_line, error);
	if (loader->shipped_due)
		deny_add_shipped(&list);
	loader->shipped_due = false;
	for (size_t i = 0; i < list.count; i++)
		add_rule(loader, file, list.rules[i]);
	loader->list++;
	for (size_t i = 0; i < list.include_count; i++)
		load_include(loader, file, &list.includes[i]);
}

static bool
first_time(struct loader *loader, const char *name)
{
	if (strings_has(&loader->seen, name))
		return false;
	if (loader->seen.count == FILES_MAX)
		die("%s: more than %d included lists", name, FILES_MAX);
	strings_add(&loader->seen, name);
	return true;
}

/* A link that dangles is not absent: its rules were meant to hold. */
static bool
absent(const char *path)
{
	struct stat st;

	return lstat(path, &st) == -1 && (errno == ENOENT || errno == ENOTDIR);
}

/*
 * Loads the list that you accepted, whatever a session has done to the file
 * since. Returns true if the file itself is to be loaded as well.
 */
static bool
load_accepted(struct loader *loader, const char *path)
{
	const char *project = loader->sources->project;
	AUTO_HELD struct held held = held_get(path, false);

	if (held.kind == HELD_NOT && !trees_open(project, OPEN_TO_ANY, NULL))
		return true;

	AUTO_CONTENT struct content accepted = accepted_current(project, path);
	struct stat st;
	AUTO_FREE char *text = lstat(path, &st) == 0 && st.st_uid == you()->uid
	    ? read_beneath(AT_FDCWD, path, LINES_MAX_FILE, NULL)
	    : NULL;

	if (content_text(&accepted) == NULL)
		return text != NULL;
	load_text(loader, path, accepted.data, accepted.length);
	return text != NULL && !equal(text, accepted.data);
}

/* `where' is the file and line that name it, or "". */
static void
load_file(struct loader *loader, const char *path, const char *where)
{
	const bool hostile = loader->origin == FROM_PROJECT;
	AUTO_FREE char *real = hostile ? NULL : realpath(path, NULL);
	size_t length;

	if (!first_time(loader, real != NULL ? real : path) ||
	    (hostile && !load_accepted(loader, path)) ||
	    (hostile && *where == '\0' && absent(path)))
		return;

	AUTO_FREE char *text = hostile
	    ? read_beneath(AT_FDCWD, path, LINES_MAX_FILE, &length)
	    : read_file(path, LINES_MAX_FILE, &length);

	if (text == NULL && errno == EFBIG)
		die("%s%s is larger than 1 MiB", where, path);
	if (text == NULL && errno == EINVAL)
		die("%s%s is not a regular file", where, path);
	if (text == NULL && hostile && (errno == ELOOP || errno == ENOTDIR))
		die("%s%s: a project's list may not be reached through a link",
		    where, path);
	if (text == NULL)
		die_errno("%scannot read %s", where, path);
	load_text(loader, path, text, length);
}

static char *
without_secrets(const char *url)
{
	const char *host = strstr(url, "://") + strlen("://");

	for (const char *p = host; *p != '\0' && *p != '/'; p++)
		if (*p == '@')
			host = p + 1;
	return format("https://%.*s", (int)strcspn(host, "?"), host);
}

static void
load_team(struct loader *loader, const char *url, const char *where)
{
	if (strncasecmp(url, "https://", strlen("https://")) != 0)
		die("%sa team list needs an https:// URL", where);

	AUTO_FREE char *shown = without_secrets(url);
	AUTO_FREE char *copy = format("team-%016" PRIx64, hash_text(url));
	AUTO_FREE char *path = path_join(you()->state, copy);
	const struct team_list team = { url, shown, copy };
	AUTO_FREE char *text = NULL;
	size_t length = 0;

	if (!first_time(loader, copy))
		return;
	if (loader->sources->fetch != NULL)
		text = loader->sources->fetch(&team, &length);
	if (text == NULL)
		text = read_file(path, LINES_MAX_FILE, &length);
	if (text == NULL && errno == ENOENT)
		die("%sthere is no copy of %s yet; sync-deny-paths fetches it",
		    where, shown);
	if (text == NULL)
		die_errno("%s%s", where, path);
	load_text(loader, shown, text, length);
}

/* An included file is guarded, or one session could empty it for the next. */
static void
load_from_project(struct loader *loader, const char *file,
    const struct include *include, const char *where)
{
	AUTO_STRINGS struct strings names = { 0 };
	AUTO_FREE char *path = path_parent(file);

	strings_split(&names, include->target, "/");
	if (strchr("/~$", *include->target) != NULL ||
	    strstr(include->target, "://") != NULL || strings_has(&names, ".."))
		die("%sa project's list may include only files beneath it",
		    where);
	for (size_t i = 0; i < names.count; i++)
		if (!equal(names.items[i], ".")) {
			AUTO_FREE char *parent = path;

			path = path_join(parent, names.items[i]);
		}

	AUTO_FREE char *pattern =
	    glob_quote(path_within(path, loader->sources->project));
	AUTO_FREE char *text = format("guard: ./%s", pattern);

	add_rule(loader, file,
	    (struct rule){ .kind = RULE_GUARD,
		.line = include->line,
		.text = text,
		.anchor = AT_PROJECT,
		.pattern = pattern });
	loader->list++;
	load_file(loader, path, where);
}

static char *
included_path(const char *file, const char *target)
{
	AUTO_FREE char *folder = path_parent(file);
	const char *rest = path_in_home(target);

	return rest != NULL ? path_join(you()->home, rest)
			    : path_from(folder, target);
}

static void
load_include(
    struct loader *loader, const char *file, const struct include *include)
{
	AUTO_FREE char *where = format("%s:%u: ", file, include->line);
	AUTO_FREE char *path = included_path(file, include->target);

	if (after(file, "https://") != NULL)
		die("%sa team list may not include another", where);
	if (loader->origin == FROM_PROJECT)
		load_from_project(loader, file, include, where);
	else if (strstr(include->target, "://") != NULL)
		load_team(loader, include->target, where);
	else
		load_file(loader, path, where);
}

static void
load_yours(struct loader *loader)
{
	AUTO_FREE char *usual = path_join(you()->config, DENY_LIST);

	loader->shipped_due = true;
	if (loader->sources->conf != NULL)
		load_file(loader, loader->sources->conf, "");
	else if (!loader->sources->portable && !absent(usual))
		load_file(loader, usual, "");
	else
		load_text(loader, usual, "", 0);
}

static void
begin(struct loader *loader, enum rule_origin origin)
{
	strings_free(&loader->seen);
	loader->origin = origin;
	loader->list++;
}

struct policy *
policy_load_from(const struct policy_sources *sources)
{
	struct loader loader = { .sources = sources,
		.policy = policy_new(you()->home, sources->project) };

	begin(&loader, FROM_SYSTEM);
	if (!sources->portable && !absent(SYSTEM_LIST))
		load_file(&loader, SYSTEM_LIST, "");
	begin(&loader, FROM_USER);
	load_yours(&loader);
	begin(&loader, FROM_PROJECT);
	if (sources->project != NULL) {
		AUTO_FREE char *path = path_join(sources->project, DENY_LIST);

		load_file(&loader, path, "");
	}
	strings_free(&loader.seen);
	return loader.policy;
}

struct policy *
policy_load(const char *project)
{
	return policy_load_from(&(struct policy_sources){ .project = project });
}

const struct policy *
policy_kept(const char *project)
{
	static struct kept {
		struct kept *next;
		char *project;
		const struct policy *policy;
	} * all;
	const char *key = project != NULL ? project : "";
	struct kept *one = all;

	while (one != NULL && !equal(one->project, key))
		one = one->next;
	if (one == NULL) {
		one = xcalloc(1, sizeof(*one));
		*one = (struct kept){ all, xstrdup(key), policy_load(project) };
		all = one;
	}
	return one->policy;
}
