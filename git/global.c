#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "git/config.h"
#include "git/global.h"

/* This limits the includes in total, since they can form a loop. */
#define INCLUDES_MAX 100

struct reading {
	struct strings pairs;
	const char *repository;
	const struct strings *local; /* the repository's */
	unsigned includes;
};

/* As git-config(1) has it, though here a single * matches a slash too. */
static bool
is_our_folder(const struct reading *reading, const char *pattern,
    const char *from, int flags)
{
	AUTO_FREE char *start = words_match(WORDS("/*", "~/*", "./*"), pattern)
	    ? git_config_path(from, pattern)
	    : format("*/%s", pattern);
	AUTO_FREE char *whole = format("%s%s", start,
	    !ends_with(pattern, "/")	? ""
		: ends_with(start, "/") ? "*"
					: "/*");

	return fnmatch(whole, reading->repository, flags) == 0;
}

static bool
has_remote(const struct strings *local, const char *pattern)
{
	for (size_t i = 0; i < local->count; i += 2)
		if (words_match(WORDS("remote.*.url"), local->items[i]) &&
		    fnmatch(pattern, local->items[i + 1], 0) == 0)
			return true;
	return false;
}

/* A condition on the branch never holds, since the session chooses that. */
static bool
includes(const struct reading *reading, const char *key, const char *from)
{
	if (!words_match(WORDS("includeif.*.path"), key))
		return equal(key, "include.path");
	key += strlen("includeif.");

	AUTO_FREE char *condition =
	    xstrndup(key, strlen(key) - strlen(".path"));
	const char *rest;

	if ((rest = after(condition, "gitdir:")) != NULL)
		return is_our_folder(reading, rest, from, 0);
	if ((rest = after(condition, "gitdir/i:")) != NULL)
		return is_our_folder(reading, rest, from, FNM_CASEFOLD);
	return (rest = after(condition, "hasconfig:remote.*.url:")) != NULL &&
	    has_remote(reading->local, rest);
}

static void
read_global(struct reading *reading, const char *path)
{
	AUTO_FREE char *text = read_file(path, GIT_CONFIG_MAX, NULL);
	AUTO_FREE char *folder = path_parent(path);
	AUTO_STRINGS struct strings pairs = git_config_pairs(text);

	for (size_t i = 0; i < pairs.count; i += 2) {
		const char *key = pairs.items[i], *value = pairs.items[i + 1];

		if (git_config_for_errands(key) &&
		    after(key, "remote.") == NULL)
			strings_add_all(&reading->pairs, WORDS(key, value));
		if (!includes(reading, key, folder) ||
		    ++reading->includes > INCLUDES_MAX)
			continue;

		AUTO_FREE char *next = git_config_path(folder, value);

		read_global(reading, next);
	}
}

struct strings
git_global_for_errands(const char *repository, const struct strings *local)
{
	AUTO_STRINGS struct strings files = git_global_files();
	struct reading reading = { .repository = repository, .local = local };

	for (size_t i = 0; i < files.count; i++)
		read_global(&reading, files.items[i]);
	return reading.pairs;
}
