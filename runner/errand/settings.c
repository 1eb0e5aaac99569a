#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "git/config.h"
#include "runner/errand/errand.h"
#include "runner/errand/settings.h"

/* This limits the includes in total, since they can form a loop. */
#define INCLUDES_MAX 100

void
settings_export(const char *key, const char *value)
{
	static unsigned count;
	AUTO_FREE char *key_name = format("GIT_CONFIG_KEY_%u", count);
	AUTO_FREE char *value_name = format("GIT_CONFIG_VALUE_%u", count);
	AUTO_FREE char *total = format("%u", ++count);

	set_variable(key_name, key);
	set_variable(value_name, value);
	set_variable("GIT_CONFIG_COUNT", total);
}

struct reading {
	struct strings pairs;
	const struct strings *local; /* the repository's */
	unsigned includes;
};

/* As git-config(1) has it, though here a single * matches a slash too. */
static bool
is_our_folder(const char *pattern, const char *from, int flags)
{
	AUTO_FREE char *start = words_match(WORDS("/*", "~/*", "./*"), pattern)
	    ? git_config_path(from, pattern)
	    : format("*/%s", pattern);
	AUTO_FREE char *whole = format("%s%s", start,
	    !ends_with(pattern, "/")	? ""
		: ends_with(start, "/") ? "*"
					: "/*");

	return fnmatch(whole, env(GIVEN_REPOSITORY), flags) == 0;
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
		return is_our_folder(rest, from, 0);
	if ((rest = after(condition, "gitdir/i:")) != NULL)
		return is_our_folder(rest, from, FNM_CASEFOLD);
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

/* git would have to be run in the repository to try the includes' conditions.
 */
static struct strings
read_all(void)
{
	AUTO_STRINGS struct strings local = git_config_pairs(env(GIVEN_CONFIG));
	AUTO_STRINGS struct strings files = git_global_files();
	struct reading reading = { .local = &local };

	for (size_t i = 0; i < files.count; i++)
		read_global(&reading, files.items[i]);
	strings_add_all(&reading.pairs, strings_words(&local));
	return reading.pairs;
}

struct strings
settings_load(void)
{
	if (env(GIVEN_REPOSITORY) == NULL)
		refuse("the project had no repository when the session began");

	const struct strings pairs = read_all();

	set_variable("GIT_CONFIG_GLOBAL", "/dev/null");
	set_variable("GIT_TERMINAL_PROMPT", "0");
	set_variable("GIT_ALLOW_PROTOCOL", "ssh:https:http");
	for (size_t i = 0; i < pairs.count; i += 2)
		if (!words_match(
			WORDS("remote.*", "extensions.*"), pairs.items[i]))
			settings_export(pairs.items[i], pairs.items[i + 1]);
	return pairs;
}
