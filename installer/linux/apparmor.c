/* Our AppArmor profiles, now and after every boot. */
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
	    "load AppArmor profiles that let our helpers make user "
	    "namespaces and keep sessions from your keys, in " APPARMOR_FILE);
}

static bool
load(void)
{
	AUTO_FREE char *text = apparmor_profiles();

	return put_file(APPARMOR_FILE, text, "644",
		   WORDS("apparmor_parser", "--quiet", "--skip-cache",
		       "--skip-kernel-load")) &&
	    as_root(WORDS("apparmor_parser", "--quiet", "--skip-cache",
		"--replace", APPARMOR_FILE));
}

/* The profiles serve every user, so only the last uninstall removes them. */
static char *
remove_due(void)
{
	if ((!file_left(APPARMOR_FILE) && !apparmor_loaded(APPARMOR_NAME) &&
		!apparmor_loaded(APPARMOR_CHOWN)) ||
	    journal_has_neighbours())
		return NULL;
	return xstrdup("unload and remove " APPARMOR_FILE);
}

/* The profile is removed by its name, since its file may be gone. */
static bool
unload_profile(const char *name)
{
	static const char script[] =
	    "printf %s \"$1\" >/sys/kernel/security/apparmor/.remove";

	return !apparmor_loaded(name) ||
	    as_root(WORDS("sh", "-c", script, "sh", name));
}

/* A boot leaves a compiled copy of the file behind. */
static bool
unload(void)
{
	static const char copies[] =
	    "rm -f /var/cache/apparmor/*/" APPARMOR_NAME;

	return unload_profile(APPARMOR_NAME) &&
	    unload_profile(APPARMOR_CHOWN) &&
	    as_root(WORDS("sh", "-c", copies)) && remove_file(APPARMOR_FILE);
}

const struct step step_apparmor = { "apparmor", .optional = true,
	.apply = { load_due, load }, .undo = { remove_due, unload } };
