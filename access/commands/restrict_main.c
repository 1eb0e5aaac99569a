#include "access/commands/arguments.h"
#include "access/grants/grant.h"
#include "base/command.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

static const char help[] =
    "usage: claude-safe-restrict-access [--dry-run] PATH...\n"
    "Deny Claude's account a path, until you grant it by name.\n\n"
    "  --dry-run  show what would change\n";

static const struct option options[] = {
	{ "dry-run", no_argument, NULL, 'n' },
	COMMON_OPTIONS,
};

int
main(int argc, char **argv)
{
	AUTO_STRINGS struct strings paths = { 0 };
	bool dry = false, done = true;

	say_as("claude-safe-restrict-access", 1);
	while (next_option(argc, argv, options, help) != -1)
		dry = true;
	become_you();
	path_arguments(argv, true, &paths);
	for (size_t i = 0; i < paths.count; i++)
		if (path_within(you()->home, paths.items[i]))
			die("%s holds your whole home, which is closed except for grants; "
			    "claude-safe-grant-access --revoke --all takes those back",
			    paths.items[i]);
	for (size_t i = 0; i < paths.count; i++)
		done &= restrict_path(paths.items[i], dry);
	return finish(done ? 0 : 1);
}
