#include <stdlib.h>

#include "access/commands/arguments.h"
#include "base/command.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

char *
path_argument(const char *argument, bool must_exist)
{
	char *real = realpath(argument, NULL);

	if (real != NULL)
		return real;
	if (must_exist || *argument == '\0')
		die_errno("%s", argument);

	AUTO_FREE char *folder =
	    *argument == '/' ? xstrdup("") : current_folder();
	AUTO_FREE char *path = path_join(folder, argument);

	return path_resolve(path);
}

void
path_arguments(char **argv, bool must_exist, struct strings *paths)
{
	if (argv[optind] == NULL)
		usage_error("name a path");
	for (argv += optind; *argv != NULL; argv++)
		strings_take(paths, path_argument(*argv, must_exist));
}
