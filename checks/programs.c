#include <stdlib.h>

#include "access/record/record.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/programs.h"

bool
have_program(const char *name)
{
	AUTO_FREE char *path = system_program(name);

	return path != NULL;
}

static struct finding
required(const char *name, const char *fix)
{
	if (!have_program(name))
		return finding(FAIL, fix, "%s is not installed", name);
	return finding(PASS, NULL, "%s is installed", name);
}

struct finding
check_bubblewrap(void)
{
	return required(
	    "bwrap", "run claude-safe-install, or use --no-confine");
}

struct finding
check_sudo(void)
{
	return required(
	    "sudo", "run claude-safe-install as root, or use --no-account");
}

struct finding
check_programs(void)
{
	static const char *const names[] = { "git", "rg", "setfacl", "socat" };
	AUTO_STRINGS struct strings missing = { 0 };

	for (size_t i = 0; i < COUNT(names); i++)
		if (!have_program(names[i]))
			strings_add(&missing, names[i]);
	if (missing.count == 0)
		return finding(
		    PASS, NULL, "git, rg, setfacl and socat are installed");

	AUTO_FREE char *list = strings_join(&missing, ", ");

	return finding(WARN, REPAIR, "not installed: %s", list);
}

/* A folder that is missing or relative cannot be judged, and counts as one. */
static bool
is_writable_grant(const struct record *record, const char *folder)
{
	AUTO_FREE char *real = realpath(folder, NULL);

	for (size_t i = 0; real != NULL && i < record->count; i++)
		if (record->grants[i].kind == GRANT_WRITE &&
		    (path_within(real, record->grants[i].path) != NULL ||
			path_within(folder, record->grants[i].path) != NULL))
			return true;
	return real == NULL || *folder != '/';
}

char *
trusted_path(void)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings all = { 0 }, kept = { 0 };

	if (!record_load(&record))
		die("%s", record.damage);
	strings_split(&all, env("PATH"), ":");
	for (size_t i = 0; i < all.count; i++)
		if (!is_writable_grant(&record, all.items[i]))
			strings_add(&kept, all.items[i]);
	strings_add(&kept, SYSTEM_PATH);
	return strings_join(&kept, ":");
}

static char *
claude_in(const struct record *record, const char *folder)
{
	AUTO_FREE char *found = find_program("claude", folder);
	AUTO_FREE char *real = found != NULL ? realpath(found, NULL) : NULL;

	/* A claude that a session planted would run in your other projects. */
	if (real == NULL || is_writable_grant(record, folder) ||
	    is_writable_grant(record, real))
		return NULL;
	/* A shim picks its program by the name that it is called by. */
	if (words_have(
		WORDS("mise", "snap", "snapd", "volta-shim"), path_name(real)))
		return xstrdup(found);
	/* Skip a "claude" that is only a link to claude-safe. */
	return equal(path_name(real), "claude-safe") ? NULL : xstrdup(real);
}

/* An editor's PATH often lacks the folder that the shell's has. */
char *
find_claude(void)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings folders = { 0 };
	char *claude = NULL;

	strings_split(&folders, env("PATH"), ":");
	strings_take(&folders, path_join(you()->home, ".local/bin"));
	strings_take(&folders, path_join(you()->home, ".claude/local"));
	strings_split(&folders, LOCAL_PATH ":" SYSTEM_PATH, ":");
	if (!record_load(&record))
		die("%s", record.damage);
	for (size_t i = 0; i < folders.count && claude == NULL; i++)
		claude = claude_in(&record, folders.items[i]);
	return claude;
}

struct finding
check_claude(void)
{
	AUTO_FREE char *path = find_claude();

	if (path == NULL)
		return finding(FAIL, REPAIR, "there is no claude on your PATH");
	return finding(PASS, NULL, "Claude Code is %s", path);
}
