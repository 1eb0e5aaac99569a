/* Your deny list, and its rules in Claude's settings. */
#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "installer/root.h"
#include "installer/seed.h"
#include "installer/steps.h"
#include "policy/deny_load.h"
#include "sync/settings.h"

#define ID "deny-list"

static const char starter[] =
    "# What Claude may not read, besides the shipped rules in\n"
    "# " PKGDATADIR "/" DENY_LIST ".\n"
    "# The syntax is that of .gitignore, with additions: see deny-paths.conf(5).\n"
    "# After a change, run sync-deny-paths.\n"
    "#\n"
    "# *.sqlite           a name, at any depth\n"
    "# ~/Documents/       a folder in your home\n"
    "# !*.tfvars          a \"!\" cancels a shipped rule\n"
    "# guard: Makefile    hold a session's changes for your review\n";
static const char sync_program[] = BINDIR "/sync-deny-paths";
static const struct run_options silent = { .quiet = true, .no_input = true };

static char *
list_path(void)
{
	return path_join(you()->config, DENY_LIST);
}

static char *
seed_due(void)
{
	AUTO_FREE char *path = list_path();

	return exists(path) ? NULL
			    : format("start your own deny list in %s", path);
}

static bool
seed(void)
{
	AUTO_FREE char *path = list_path();

	return seed_file(ID, path, starter);
}

static char *
remove_due(void)
{
	AUTO_FREE char *path = list_path();

	return unseed_due(ID, path);
}

static bool
remove_list(void)
{
	AUTO_FREE char *path = list_path();

	return unseed_file(ID, path);
}

const struct step step_deny_list = { ID, .apply = { seed_due, seed },
	.undo = { remove_due, remove_list } };

static bool
succeeds_silently(const char *const *argv)
{
	AUTO_FREE char *output = NULL;

	return capture(argv, &silent, &output, NULL) == 0;
}

static char *
sync_due(void)
{
	AUTO_FREE char *list = list_path();
	AUTO_FREE char *settings = settings_path();

	if (settings_sandbox_imposed(settings))
		return format(
		    "update the deny list in %s, and take back the Bash sandbox that an earlier release turned on there",
		    settings);
	if (exists(list) && succeeds_silently(WORDS(sync_program, "--check")))
		return NULL;
	return format("add the deny list to %s", settings);
}

static bool
sync_settings(void)
{
	return as_you(WORDS(sync_program));
}

static char *
unsync_due(void)
{
	if (succeeds_silently(WORDS(sync_program, "--remove", "--check")))
		return NULL;
	return xstrdup("take what it added out of Claude's settings");
}

static bool
unsync_settings(void)
{
	return as_you(WORDS(sync_program, "--remove"));
}

const struct step step_settings = { "settings", .optional = true,
	.apply = { sync_due, sync_settings },
	.undo = { unsync_due, unsync_settings } };
