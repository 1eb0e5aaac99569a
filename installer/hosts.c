/* A first options file, with the hosts that daily work needs. */
#include "base/file.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/journal.h"
#include "installer/registries.h"
#include "installer/root.h"
#include "installer/steps.h"
#include "policy/lines.h"
#include "policy/options.h"

#define ID "hosts"

static struct strings hosts;

/* A file that exists is yours, and says what you want. */
static char *
offer_due(void)
{
	AUTO_FREE char *path = options_path();

	if (exists(path))
		return NULL;
	strings_add_all(&hosts,
	    WORDS("github.com", "api.github.com", "codeload.github.com",
		"*.githubusercontent.com"));
	find_registries(&hosts);

	AUTO_FREE char *list = strings_join(&hosts, ", ");

	return format("let sessions reach, and so send to, %s", list);
}

static bool
offer(void)
{
	AUTO_FREE char *path = options_path();
	AUTO_FREE char *list = strings_join(&hosts, "\nnetwork-allow ");
	AUTO_FREE char *text =
	    format("# Options for claude-safe(1), one to a line.\n"
		   "network-allow %s\n",
		list);

	if (make_folders(you()->config, 0700) == -1) {
		warning_errno("%s", you()->config);
		return false;
	}
	journal_set_note(ID, "seeded", json_string(text));
	return put_file(path, text, "600", NULL);
}

static bool
edited(const char *path)
{
	AUTO_FREE char *text = read_file(path, LINES_MAX_FILE, NULL);
	const char *seeded = json_string_value(journal_note(ID, "seeded"));

	return exists(path) &&
	    (text == NULL || seeded == NULL || !equal(text, seeded));
}

static char *
withdraw_due(void)
{
	AUTO_FREE char *path = options_path();

	if (!file_left(path))
		return NULL;
	return edited(path) ? format("leave %s, which you have edited", path)
			    : format("remove %s", path);
}

static bool
withdraw(void)
{
	AUTO_FREE char *path = options_path();

	return edited(path) || remove_file(path);
}

const struct step step_hosts = { ID, .optional = true,
	.apply = { offer_due, offer }, .undo = { withdraw_due, withdraw } };
