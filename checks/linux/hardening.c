/* The checks of host.h that only the audit makes. */
#include <sys/utsname.h>

#include <string.h>
#include <unistd.h>

#include "base/linux/landlock.h"
#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "checks/host.h"
#include "checks/linux/sysctl.h"
#include "checks/reach.h"

struct finding
check_landlock(void)
{
	const struct ruleset known = landlock_known();

	if ((known.files & MAY_REFER) == 0)
		return finding(WARN,
		    "boot Linux 5.19 or later, with landlock in its lsm= list",
		    "Landlock is off or too old, so the view has no second layer");
	return finding(PASS, NULL, "Landlock confines files%s",
	    known.scopes != 0 ? ", signals and abstract sockets" : "");
}

struct finding
check_protected_links(void)
{
	if (sysctl_value("/proc/sys/fs/protected_hardlinks") != 1 ||
	    sysctl_value("/proc/sys/fs/protected_symlinks") != 1)
		return finding(WARN,
		    "run sudo sysctl fs.protected_hardlinks=1 fs.protected_symlinks=1",
		    "the kernel does not protect links between accounts");
	return finding(PASS, NULL, "hard and symbolic links are protected");
}

static char *
first_number(const char *text)
{
	const char *start = text + strcspn(text, "0123456789");

	return xstrndup(start, strspn(start, "0123456789."));
}

/* Returns NULL if the program is not installed, which other checks report. */
static char *
version_of(const char *name)
{
	const struct run_options how = { .folder = "/", .quiet = true };
	AUTO_FREE char *output = NULL;
	struct utsname system;

	if (equal(name, "Linux"))
		return uname(&system) == 0 ? first_number(system.release)
					   : NULL;
	return capture(WORDS(name, "--version"), &how, &output, NULL) == 0
	    ? first_number(output)
	    : NULL;
}

struct finding
check_versions(void)
{
	/*
	 * We need mount_setattr(2), some options of bwrap, and git's
	 * GIT_CONFIG_COUNT.
	 */
	static const struct {
		const char *name, *least;
	} needs[] = { { "Linux", "5.12" }, { "bwrap", "0.6.1" },
		{ "git", "2.31" } };
	AUTO_STRINGS struct strings found = { 0 };

	for (size_t i = 0; i < COUNT(needs); i++) {
		AUTO_FREE char *version = version_of(needs[i].name);
		AUTO_FREE char *fix = format(
		    "upgrade %s to %s or later", needs[i].name, needs[i].least);

		if (version == NULL)
			continue;
		if (strverscmp(version, needs[i].least) < 0)
			return finding(FAIL, fix, "%s %s is too old",
			    needs[i].name, version);
		strings_addf(&found, "%s %s", needs[i].name, version);
	}

	AUTO_FREE char *list = strings_join(&found, ", ");

	return finding(PASS, NULL, "%s", list);
}

/* /etc/shadow is root's, but passwd tells each account its own state. */
struct finding
check_runner_locked(void)
{
	const char *name = runner()->name;
	AUTO_FREE char *fix = format("run sudo passwd -l %s", name);
	AUTO_FREE char *see = format("look at sudo passwd -S %s", name);
	AUTO_FREE char *output = NULL;
	const int status = ask_runner(WORDS("passwd", "-S"), &output);
	const char *state = after(output, name);

	if (status != 0 || state == NULL)
		return finding(
		    WARN, see, "cannot tell whether %s is locked", name);
	if (after(state, " L") == NULL)
		return finding(FAIL, fix, "%s is not locked", name);
	return finding(PASS, NULL, "%s is locked", name);
}

struct finding
check_runner_linger(void)
{
	const char *name = runner()->name;
	AUTO_FREE char *mark = path_join("/var/lib/systemd/linger", name);
	AUTO_FREE char *fix =
	    format("run sudo loginctl disable-linger %s", name);

	if (access(mark, F_OK) == 0)
		return finding(FAIL, fix,
		    "%s lingers: systemd runs its services outside any session",
		    name);
	return finding(PASS, NULL, "%s does not linger", name);
}
