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
path_below(const char *path, const char *dir)
{
	const char *rest = path_within(path, dir);

	return rest != NULL && *rest != '\0';
}
