/* Our AppArmor profile, now and after every boot. */
#include "checks/linux/apparmor.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

static char *
load_due(void)
{
	if (!apparmor_available() || apparmor_current())
		return NULL;
	return xstrdup(
	    "load an AppArmor profile that lets sessions make user "
	    "namespaces and keeps them from your keys, in " APPARMOR_FILE);
}

static bool
load(void)
{
	AUTO_FREE char *text = apparmor_profile();

	return put_file(APPARMOR_FILE, text, "644",
		   WORDS("apparmor_parser", "--quiet", "--skip-cache",
		       "--skip-kernel-load")) &&
	    as_root(WORDS("apparmor_parser", "--quiet", "--skip-cache",
		"--replace", APPARMOR_FILE));
}

/* The profile serves everyone, so it goes with the last person. */
static char *
remove_due(void)
{
	if ((!file_left(APPARMOR_FILE) && !apparmor_loaded()) ||
	    journal_has_neighbours())
		return NULL;
	return xstrdup("unload and remove " APPARMOR_FILE);
}

/* By name, as the file may be gone. A boot leaves a compiled copy behind. */
static bool
unload(void)
{
	static const char by_name[] =
	    "printf " APPARMOR_NAME " >/sys/kernel/security/apparmor/.remove";
	static const char copies[] =
	    "rm -f /var/cache/apparmor/*/" APPARMOR_NAME;

	return (!apparmor_loaded() || as_root(WORDS("sh", "-c", by_name))) &&
	    as_root(WORDS("sh", "-c", copies)) && remove_file(APPARMOR_FILE);
}

const struct step step_apparmor = { "apparmor", .optional = true,
	.apply = { load_due, load }, .undo = { remove_due, unload } };
