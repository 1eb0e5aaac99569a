/* The part of the view that is the host's system. */
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/plan/expose.h"
#include "runner/plan/system.h"

/*
 * We leave out most of /System, which holds the data volume, and of /Library,
 * which holds keychains. /usr and /opt bring both of Homebrew's prefixes.
 */
static const char *const folders[] = { "/usr", "/bin", "/sbin", "/opt",
	"/nix/store", "/System/Library", "/System/Cryptexes",
	"/System/Volumes/Preboot/Cryptexes", "/Applications/Xcode*.app",
	"/Library/Apple", "/Library/Developer", "/Library/Frameworks",
	"/Library/Java", "/Library/Perl", "/Library/Ruby", "/Library/TeX",
	CLAUDE_POLICY_FOLDER, "/Library/Managed Preferences",
	"/Library/Preferences/.GlobalPreferences.plist",
	"/Library/Preferences/com.apple.dt.Xcode.plist",
	"/Library/Preferences/Logging", "/private/etc", "/private/var/select",
	"/private/var/db/dyld", "/private/var/db/oah",
	"/private/var/db/timezone", "/private/var/db/xcode_select_link" };

/* These hold Homebrew's databases, and npm's tokens. */
static const char *const hidden[] = { "/opt/homebrew/var", "/usr/local/var",
	"/opt/homebrew/etc/npmrc", "/usr/local/etc/npmrc" };

static const char *const links[] = { "/etc", "/tmp", "/var" };

static void
add_matches(struct plan *plan, enum view_kind kind, const char *pattern)
{
	AUTO_STRINGS struct strings found = { 0 };

	find_below(&found, "/", pattern + 1);
	for (size_t i = 0; i < found.count; i++)
		steps_add(&plan->request.view, kind, found.items[i], NULL);
}

/* The folder's name is short, since a socket's path has only 104 bytes. */
static void
add_scratch(struct request *request)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *folder =
	    format("/private/tmp/claude-safe-%.16s", token);
	AUTO_FREE char *prefix = path_join(folder, "zsh");
	AUTO_FREE char *tools = path_join(folder, "xcrun_db");

	request_set(request, SET_SCRATCH, folder);
	steps_add(&request->view, VIEW_SCRATCH, folder, NULL);
	request_setenv(request, "TMPDIR", folder);
	request_setenv(request, "TMPPREFIX", prefix);
	request_setenv(request, "xcrun_db", tools);
	request_setenv(request, "CLAUDE_CODE_TMPDIR", folder);
	request_setenv(request, "DIRHELPER_USER_DIR_SUFFIX", path_name(folder));
}

void
plan_system(struct plan *plan)
{
	if (plan->options.max_memory != 0)
		die("--max-memory: macOS does not enforce a limit on memory; leave it out");
	if (plan->walls.confinement && plan->options.inner_sandbox)
		die("--inner-sandbox: macOS allows no sandbox within another; leave it out, or use --no-confine");
	for (size_t i = 0; i < COUNT(folders); i++)
		add_matches(plan, VIEW_READ, folders[i]);
	for (size_t i = 0; i < COUNT(hidden); i++)
		add_matches(plan, VIEW_EMPTY, hidden[i]);
	for (size_t i = 0; i < COUNT(links); i++)
		add_matches(plan, VIEW_LINK, links[i]);
	if (plan->walls.confinement)
		add_scratch(&plan->request);
}

/* Without mounts, the user database stays as it is. */
void
plan_passwd(struct plan *plan)
{
	(void)plan;
}
