#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "channel/sudo.h"
#include "checks/host.h"
#include "checks/linux/apparmor.h"
#include "checks/linux/sysctl.h"
#include "checks/programs.h"

#define PROFILES "/sys/kernel/security/apparmor/policy/profiles"
#define PROFILE_MAX 65536

/*
 * No grant can lift these denials. So the list leaves out what people do grant
 * to a session: the credentials of a cloud provider, a cluster or a package
 * registry.
 */
static const char *const denied[] = { ".ssh/**", ".gnupg/**",
	".password-store/**", ".local/share/keyrings/**",
	".local/share/kwalletd/**", ".claude/.credentials.json",
	".git-credentials", ".vault-token" };

bool
apparmor_available(void)
{
	return access(PROFILES, F_OK) == 0 && have_program("apparmor_parser");
}

/* Only root may read the list of profiles, but anyone their folders. */
static char *
loaded_mode(const char *name)
{
	AUTO_FREE char *pattern = format(PROFILES "/%s.[0-9]*/mode", name);
	glob_t found;

	if (glob(pattern, 0, NULL, &found) != 0)
		return NULL;

	char *mode = read_file(found.gl_pathv[0], 64, NULL);

	globfree(&found);
	return mode;
}

bool
apparmor_loaded(const char *name)
{
	AUTO_FREE char *mode = loaded_mode(name);

	return mode != NULL;
}

static bool
is_enforced(const char *name)
{
	AUTO_FREE char *mode = loaded_mode(name);

	return mode != NULL && equal(trim(mode), "enforce");
}

bool
apparmor_current(void)
{
	AUTO_FREE char *text = read_file(APPARMOR_FILE, PROFILE_MAX, NULL);
	AUTO_FREE char *wanted = apparmor_profiles();

	return is_enforced(APPARMOR_NAME) && is_enforced(APPARMOR_CHOWN) &&
	    text != NULL && equal(text, wanted);
}

/* Escapes a path, which apparmor_parser reads as a pattern with variables. */
static char *
literal(const char *path)
{
	AUTO_STRINGS struct strings parts = { 0 };

	for (const unsigned char *at = (const unsigned char *)path; *at != '\0';
	     at++)
		if (*at < ' ' || strchr("\"\\*?[]{}^@,#", *at) != NULL)
			strings_addf(&parts, "\\x%02x", *at);
		else
			strings_addf(&parts, "%c", *at);
	return strings_join(&parts, "");
}

static void
begin_profile(struct strings *lines, const char *name, const char *helper)
{
	AUTO_FREE char *path = helper_path(helper);
	AUTO_FREE char *attachment = literal(path);

	strings_addf(lines,
	    "profile %s \"%s\" flags=(attach_disconnected,mediate_deleted) {",
	    name, attachment);
}

/*
 * This profile attaches to the session helper, with or without the account, and
 * "ix" keeps it across every exec. Under flags=(unconfined), Ubuntu's own
 * profile for bubblewrap would take over, and deny the capabilities that we
 * need.
 */
static void
add_session_profile(struct strings *lines, bool recent)
{
	begin_profile(lines, APPARMOR_NAME, "session");
	strings_add_all(lines,
	    WORDS("  capability,", "  mount,", "  umount,", "  pivot_root,",
		"  network,", "  unix,", "  signal,", "  ptrace,", "  dbus,"));
	if (recent)
		strings_add_all(
		    lines, WORDS("  userns,", "  mqueue,", "  io_uring,"));
	strings_add_all(lines, WORDS("  /{,**} rwlkm,", "  /** ix,\n"));
	for (size_t i = 0; i < COUNT(denied); i++)
		strings_addf(
		    lines, "  audit deny @{HOME}/%s rwlkm,", denied[i]);
	strings_add(lines, "}\n");
}

/*
 * This helper may execute nothing, so its user namespace serves no other
 * program. newuidmap has to look at it in /proc, which counts as ptrace.
 */
static void
add_chown_profile(struct strings *lines, bool recent)
{
	begin_profile(lines, APPARMOR_CHOWN, "chown");
	strings_add_all(lines,
	    WORDS(
		"  capability chown fowner fsetid dac_override dac_read_search,",
		"  unix,", "  signal (receive),", "  ptrace (readby),"));
	if (recent)
		strings_add(lines, "  userns,");
	strings_add_all(lines, WORDS("  /{,**} rwm,", "}\n"));
}

char *
apparmor_profiles(void)
{
	const bool recent = access("/etc/apparmor.d/abi/4.0", F_OK) == 0;
	AUTO_STRINGS struct strings lines = { 0 };

	strings_add(&lines, "# Written by claude-safe-install.");
	strings_addf(&lines, "abi <abi/%s>,", recent ? "4.0" : "3.0");
	strings_add(&lines, "include <tunables/global>\n");
	add_session_profile(&lines, recent);
	add_chown_profile(&lines, recent);
	return strings_join(&lines, "\n");
}

struct finding
check_apparmor(void)
{
	const char *fix = apparmor_available()
	    ? REPAIR
	    : "install apparmor, and run claude-safe-install";

	if (apparmor_current())
		return finding(
		    PASS, NULL, "our AppArmor profiles are enforced");
	if (!apparmor_loaded(APPARMOR_NAME) &&
	    sysctl_value(RESTRICT_USERNS) == 1)
		return finding(FAIL, fix,
		    "AppArmor restricts user namespaces, and our profile is not loaded");
	if (access(PROFILES, F_OK) == 0)
		return finding(WARN, fix,
		    "one of our AppArmor profiles is missing, changed or not enforced");
	return finding(PASS, NULL, "this host does not use AppArmor");
}
