/* claude-safe-env on macOS, which has no user namespaces. It runs as you. */
#include "base/command.h"
#include "base/say.h"

int
main(int argc, char **argv)
{
	static const struct option options[] = { COMMON_OPTIONS };

	say_as("claude-safe-env", 1);
	if (argc == 2)
		next_option(argc, argv, options,
		    "usage: claude-safe-env\n\nEnvironments need Linux.\n");
	die("environments need Linux");
}
