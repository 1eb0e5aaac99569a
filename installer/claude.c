/* Claude Code from npm, for someone who has none. */
#include <pwd.h>

#include "checks/programs.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "claude"
#define NPM_PACKAGE "@anthropic-ai/claude-code"

static char *
install_due(void)
{
	return passes(check_claude) ? NULL
				    : xstrdup("install Claude Code with npm");
}

static char *
find_npm(const char *path)
{
	char *npm = find_program("npm", path);

	if (npm == NULL && install_program("npm"))
		npm = find_program("npm", LOCAL_PATH ":" SYSTEM_PATH);
	return npm;
}

static bool
install(void)
{
	AUTO_FREE char *path = trusted_path();
	/* npm looks for node in its PATH. */
	AUTO_FREE char *setting = format("PATH=%s", path);
	AUTO_FREE char *npm = find_npm(path);
	AUTO_FREE char *answer = NULL;

	if (npm == NULL ||
	    capture(WORDS("env", setting, npm, "prefix", "--global"), NULL,
		&answer, NULL) != 0)
		return false;

	const char *prefix = trim(answer);

	if (is_yours(prefix))
		return as_you(WORDS(
		    "env", setting, npm, "install", "--global", NPM_PACKAGE));

	/* With your HOME, npm would leave a cache of root's in your home. */
	const struct passwd *root = getpwuid(0);
	AUTO_FREE char *home = format("HOME=%s", root ? root->pw_dir : "/");

	return as_root(WORDS("env", home, setting, npm, "install", "--global",
	    "--prefix", prefix, NPM_PACKAGE));
}

static char *
leave_due(void)
{
	if (!journal_has_step(ID) || !passes(check_claude))
		return NULL;
	return xstrdup("leave Claude Code; to remove it: "
		       "npm uninstall --global " NPM_PACKAGE);
}

const struct step step_claude = { ID, .optional = true,
	.apply = { install_due, install }, .undo = { leave_due, NULL } };
