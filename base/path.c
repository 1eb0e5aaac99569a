#include <string.h>

#include "base/path.h"
#include "base/text.h"

char *
path_join(const char *dir, const char *name)
{
	const bool bare = *dir == '\0' || *name == '\0' || ends_with(dir, "/");

	return words_join(WORDS(dir, name), bare ? "" : "/");
}

char *
path_from(const char *dir, const char *path)
{
	return path_join(*path == '/' ? "" : dir, path);
}

char *
path_parent(const char *path)
{
	const size_t length = (size_t)(path_name(path) - path);

	return xstrndup(path, length > 1 ? length - 1 : length);
}

const char *
path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? slash + 1 : path;
}

const char *
path_within(const char *path, const char *dir)
{
	const char *rest = after(path, dir);

	if (rest == NULL || *rest == '\0' || equal(dir, "/"))
		return rest;
	return *rest == '/' ? rest + 1 : NULL;
}

bool
path_within_any(const char *path, const char *const *folders)
{
	for (; *folders != NULL; folders++)
		if (path_within(path, *folders) != NULL)
			return true;
	return false;
}

bool
path_below(const char *path, const char *dir)
{
	const char *rest = path_within(path, dir);

	return rest != NULL && *rest != '\0';
}

bool
paths_overlap(const char *a, const char *b)
{
	return path_within(a, b) != NULL || path_within(b, a) != NULL;
}

const char *
path_in_home(const char *path)
{
	static const char *const homes[] = { "~", "$HOME", "${HOME}" };

	for (size_t i = 0; i < COUNT(homes); i++) {
		const char *rest = path_within(path, homes[i]);

		if (rest != NULL)
			return rest + strspn(rest, "/");
	}
	return NULL;
}

/*
 * Every character that Unicode's full case folding turns into ASCII. No
 * replacement is longer than the character that it replaces.
 */
static const char *const lookalikes[][2] = { { "\u00df", "ss" },
	{ "\u017f", "s" }, { "\u1e9e", "ss" }, { "\u212a", "k" },
	{ "\ufb00", "ff" }, { "\ufb01", "fi" }, { "\ufb02", "fl" },
	{ "\ufb03", "ffi" }, { "\ufb04", "ffl" }, { "\ufb05", "st" },
	{ "\ufb06", "st" } };

char *
path_fold(const char *path)
{
	char *folded = xcalloc(strlen(path) + 1, 1), *end = folded;

	while (*path != '\0') {
		size_t i = (unsigned char)*path < 0x80 ? COUNT(lookalikes) : 0;

		while (i < COUNT(lookalikes) &&
		    after(path, lookalikes[i][0]) == NULL)
			i++;
		if (i < COUNT(lookalikes)) {
			end = stpcpy(end, lookalikes[i][1]);
			path += strlen(lookalikes[i][0]);
		} else if (*path >= 'A' && *path <= 'Z')
			*end++ = (char)(*path++ - 'A' + 'a');
		else
			*end++ = *path++;
	}
	return folded;
}
