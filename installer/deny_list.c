/* Your deny list, and its rules in Claude's settings. */
#include <inttypes.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"
#include "sync/settings.h"

#define ID "deny-list"
#define NAME "deny-paths.conf"
#define DEFAULTS PKGDATADIR "/" NAME
#define DEFAULTS_MAX ((size_t)32 << 10)

static const char sync_program[] = BINDIR "/sync-deny-paths";
static const struct run_options silent = { .quiet = true, .no_input = true };

static char *
list_path(void)
{
	return path_join(you()->config, NAME);
}

static json_t *
fingerprint(const char *text)
{
	return json_sprintf("%016" PRIx64, hash_text(text));
}

static char *
seed_due(void)
{
	AUTO_FREE char *path = list_path();

	return exists(path) ? NULL
			    : format("put the default deny list in %s", path);
}

static bool
seed(void)
{
	AUTO_FREE char *path = list_path();
	AUTO_FREE char *text = read_file(DEFAULTS, DEFAULTS_MAX, NULL);

	if (text == NULL || make_folders(you()->config, 0700) == -1) {
		warning_errno("%s", text == NULL ? DEFAULTS : you()->config);
		return false;
	}
	journal_set_note(ID, "seeded", fingerprint(text));
	return put_file(path, text, "600", NULL);
}

static bool
edited(const char *path)
{
	AUTO_FREE char *text = read_file(path, DEFAULTS_MAX, NULL);
	json_auto_t *now = text != NULL ? fingerprint(text) : NULL;

	return exists(path) && !json_equal(now, journal_note(ID, "seeded"));
}

static char *
unseed_due(void)
{
	AUTO_FREE char *path = list_path();

	if (!file_left(path))
		return NULL;
	return edited(path) ? format("leave %s, which you have edited", path)
			    : format("remove %s", path);
}

static bool
unseed(void)
{
	AUTO_FREE char *path = list_path();

	return edited(path) || remove_file(path);
}

const struct step step_deny_list = { ID, .apply = { seed_due, seed },
	.undo = { unseed_due, unseed } };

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

	if (exists(list) && succeeds_silently(WORDS(sync_program, "--check")))
		return NULL;
	return format(
	    "add the deny list to %s, and turn Claude's sandbox on there",
	    settings);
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
