#include <unistd.h>

#include "base/run.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/launcher/set_up.h"

void
offer_set_up(char **argv)
{
	static const char installer[] = BINDIR "/claude-safe-install";
	static const char launcher[] = BINDIR "/claude-safe";
	/* You must see the plan even if Claude's output goes to a pipe. */
	const struct run_options how = { .output = STDERR_FILENO };

	if (find_runner() != NULL || !can_ask())
		return;
	say("%s has no runner account yet, so set-up comes first", you()->name);
	if (run(WORDS(installer), &how) != 0 || find_runner() == NULL)
		die("no session was started; run claude-safe-install, or use --no-account");
	/* Set-up may have written options that we have not read. */
	execv(launcher, argv);
	die_errno("%s", launcher);
}
