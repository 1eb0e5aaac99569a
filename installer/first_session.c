#include "installer/first_session.h"
#include "base/command.h"
#include "base/run.h"
#include "base/say.h"
#include "channel/status.h"
#include "policy/clouds.h"

#define LOGIN "claude-safe --no-project auth login"
/* The installer has just shown what the checks find. */
#define SESSION(...) \
	WORDS(launcher, "--skip-checks", "--no-project", __VA_ARGS__)

static const char launcher[] = BINDIR "/claude-safe";

static bool
key_in_environment(void)
{
	return env("ANTHROPIC_API_KEY") != NULL ||
	    env("ANTHROPIC_AUTH_TOKEN") != NULL ||
	    env("CLAUDE_CODE_OAUTH_TOKEN") != NULL || uses_cloud(ANY_CLOUD);
}

static bool
login_missing(void)
{
	const struct run_options how = { .no_input = true, .quiet = true };
	AUTO_FREE char *output = NULL;
	const int status =
	    capture(SESSION("auth", "status"), &how, &output, NULL);

	return status != 0 && status != OUR_FAILURE;
}

void
offer_login(bool unattended)
{
	if (key_in_environment() || !login_missing())
		return;
	/* Claude's login listens on a port of its own choosing. */
	if (!HAS_NAMESPACES) {
		print(
		    "To log in: run claude setup-token, and export the result as CLAUDE_CODE_OAUTH_TOKEN");
		return;
	}
	print("Set-up is done, but the runner needs a login of its own.");
	print("To log in later: " LOGIN);
	if (unattended || !can_ask())
		return;
	print("Logging in now; Ctrl-C leaves it for later.");
	if (finish(0) != 0 || run(SESSION("auth", "login"), NULL) != 0)
		print("The runner is not logged in.");
}

void
prove_session(void)
{
	const struct run_options how = { .no_input = true,
		.merge_errors = true };
	AUTO_FREE char *output = NULL;
	AUTO_STRINGS struct strings lines = { 0 };
	const int status = capture(SESSION("-v"), &how, &output, NULL);

	strings_split(&lines, output, "\r\n");
	if (status == 0 && lines.count > 0) {
		print("A session started: %s", lines.items[lines.count - 1]);
		return;
	}
	for (size_t i = 0; i < lines.count; i++)
		say("%s", lines.items[i]);
	die("no session starts; when that is put right, run %s again",
	    program_name());
}
