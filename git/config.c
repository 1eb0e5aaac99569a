#include <ctype.h>
#include <string.h>

#include "base/path.h"
#include "base/user.h"
#include "git/config.h"

#define BLANKS " \t\r"

/* Each reader moves `*at' past what it read, and gives NULL on an error. */

static char *
read_name(const char **at, const char *also)
{
	size_t length = 0;

	while (isalnum((unsigned char)(*at)[length]) ||
	    ((*at)[length] != '\0' && strchr(also, (*at)[length]) != NULL))
		length++;
	if (length == 0)
		return NULL;

	char *name = xstrndup(*at, length);

	for (size_t i = 0; i < length; i++)
		name[i] = (char)tolower((unsigned char)name[i]);
	*at += length;
	return name;
}

static char *
read_subsection(const char **at)
{
	AUTO_FREE char *name = xcalloc(strcspn(*at, "\n") + 1, 1);
	const char *s = *at;

	if (*s++ != '"')
		return NULL;
	for (size_t i = 0; *s != '"'; name[i++] = *s++) {
		if (*s == '\\')
			s++;
		if (*s == '\0' || *s == '\n')
			return NULL;
	}
	*at = s + 1;
	return xstrdup(name);
}

static char *
read_section(const char **at)
{
	(*at)++;

	AUTO_FREE char *name = read_name(at, "-.");
	const size_t blanks = strspn(*at, BLANKS);

	*at += blanks;

	AUTO_FREE char *subsection = blanks > 0 ? read_subsection(at) : NULL;

	if (name == NULL || (blanks > 0 && subsection == NULL) || **at != ']')
		return NULL;
	(*at)++;
	return blanks > 0 ? format("%s.%s", name, subsection) : xstrdup(name);
}

/* After a backslash: the character, 0 for a continued line, or -1. */
static int
read_escape(const char **at)
{
	static const char from[] = "\nntb\\\"", to[] = "\0\n\t\b\\\"";

	if (after(*at, "\r\n") != NULL)
		(*at)++;

	const char *found = **at != '\0' ? strchr(from, *(*at)++) : NULL;

	return found != NULL ? to[found - from] : -1;
}

/* `value' has room for all the rest of the text. */
static char *
read_value(const char **at, char *value)
{
	size_t length = 0, kept = 0;
	bool quoted = false;

	while (**at != '\0' && **at != '\n' &&
	    (quoted || strchr("#;", **at) == NULL)) {
		int c = (unsigned char)*(*at)++;
		const bool blank = !quoted && strchr(BLANKS, c) != NULL;

		if (c == '"') {
			quoted = !quoted;
			c = 0;
		} else if (c == '\\' && (c = read_escape(at)) == -1)
			return NULL;
		if (c != 0 && (!blank || length > 0))
			value[length++] = (char)c;
		if (!blank)
			kept = length;
	}
	return quoted ? NULL : xstrndup(value, kept);
}

static bool
read_setting(
    const char **at, const char *section, char *scratch, struct strings *pairs)
{
	AUTO_FREE char *name =
	    isalpha((unsigned char)**at) ? read_name(at, "-") : NULL;
	char *value = NULL;

	if (section == NULL || name == NULL)
		return false;
	*at += strspn(*at, BLANKS);
	if (**at == '=') {
		(*at)++;
		value = read_value(at, scratch);
	} else if (**at == '\0' || **at == '\n')
		value = xstrdup("true");
	if (value == NULL)
		return false;
	strings_addf(pairs, "%s.%s", section, name);
	strings_take(pairs, value);
	return true;
}

bool
git_config_parse(const char *text, struct strings *pairs)
{
	AUTO_FREE char *scratch = xcalloc(strlen(text) + 1, 1);
	AUTO_FREE char *section = NULL;
	const char *at = skip_bom(text);

	while (*(at += strspn(at, BLANKS "\n")) != '\0') {
		if (*at == '#' || *at == ';')
			at += strcspn(at, "\n");
		else if (*at == '[') {
			free_pointer(&section);
			if ((section = read_section(&at)) == NULL)
				return false;
		} else if (!read_setting(&at, section, scratch, pairs))
			return false;
	}
	return true;
}

struct strings
git_config_pairs(const char *text)
{
	struct strings pairs = { 0 };

	if (text != NULL)
		git_config_parse(text, &pairs);
	return pairs;
}

static char *
quote(const char *text, size_t length)
{
	char *const result = xcalloc(length + 2, 2);
	char *out = result;

	*out++ = '"';
	for (size_t i = 0; i < length; i++) {
		if (strchr("\\\"\n", text[i]) != NULL)
			*out++ = '\\';
		*out++ = (char)(text[i] == '\n' ? 'n' : text[i]);
	}
	*out = '"';
	return result;
}

char *
git_config_text(const struct strings *pairs)
{
	AUTO_STRINGS struct strings lines = { 0 };

	for (size_t i = 0; i + 1 < pairs->count; i += 2) {
		const char *key = pairs->items[i];
		const char *first = strchr(key, '.'), *last = strrchr(key, '.');
		AUTO_FREE char *value =
		    quote(pairs->items[i + 1], strlen(pairs->items[i + 1]));
		AUTO_FREE char *subsection = first < last
		    ? quote(first + 1, (size_t)(last - first - 1))
		    : xstrdup("");

		strings_addf(&lines, "[%.*s%s%s]\n\t%s = %s\n",
		    (int)(first - key), key, first < last ? " " : "",
		    subsection, last + 1, value);
	}
	return strings_join(&lines, "");
}

bool
git_config_harmless(const char *key, const char *value)
{
	static const char *const plain[] = { "core.repositoryformatversion",
		"core.filemode", "core.bare", "core.logallrefupdates",
		"core.ignorecase", "core.precomposeunicode", "core.symlinks",
		"core.autocrlf", "core.eol", "core.quotepath",
		"core.sparsecheckout", "core.sparsecheckoutcone",
		"extensions.objectformat", "extensions.refstorage",
		"extensions.worktreeconfig", "extensions.relativeworktrees",
		"user.name", "user.email", "init.defaultbranch", "pull.rebase",
		"pull.ff", "push.default", "commit.gpgsign", "tag.gpgsign",
		"gc.auto", "advice.*", "index.sparse",
		"lfs.repositoryformatversion", "remote.*.fetch",
		"remote.*.push", "remote.*.tagopt", "remote.*.mirror",
		"remote.*.promisor", "remote.*.partialclonefilter",
		"branch.*.merge", "branch.*.rebase", "branch.*.description",
		"submodule.active", "submodule.*.active", NULL };
	static const char *const addresses[] = { "remote.*.url",
		"remote.*.pushurl", "branch.*.remote", "branch.*.pushremote",
		"submodule.*.url", NULL };

	/* "NAME::ADDRESS" runs a helper program. */
	if (words_match(addresses, key))
		return *value != '-' && strstr(value, "::") == NULL;
	return words_match(plain, key);
}

char *
git_config_path(const char *folder, const char *path)
{
	if (after(path, "~/") != NULL)
		return path_join(you()->home, path + 2);
	return path_from(folder, path);
}

bool
git_config_for_errands(const char *key)
{
	return words_match(
	    WORDS("remote.*.url", "remote.*.pushurl", "remote.*.fetch", "url.*",
		"credential.*", "http.*", "core.sshcommand", "core.askpass",
		"ssh.variant", "user.*", "committer.*", "gpg.*",
		"extensions.objectformat"),
	    key);
}

const char *
git_config_last(const struct strings *pairs, const char *key)
{
	for (size_t i = pairs->count; i > 0; i -= 2)
		if (equal(pairs->items[i - 2], key))
			return pairs->items[i - 1];
	return NULL;
}

bool
git_config_is_true(const char *value)
{
	AUTO_FREE char *folded = path_fold(value);

	return words_have(WORDS("true", "yes", "on", "1"), folded);
}

char *
git_global_folder(void)
{
	return env("XDG_CONFIG_HOME") != NULL
	    ? path_join(env("XDG_CONFIG_HOME"), "git")
	    : path_join(you()->home, ".config/git");
}

struct strings
git_global_files(void)
{
	AUTO_FREE char *folder = git_global_folder();
	struct strings files = { 0 };

	if (env("GIT_CONFIG_GLOBAL") != NULL) {
		strings_add(&files, env("GIT_CONFIG_GLOBAL"));
		return files;
	}
	strings_take(&files, path_join(folder, "config"));
	strings_take(&files, path_join(you()->home, ".gitconfig"));
	return files;
}
