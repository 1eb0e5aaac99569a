/* Missing programs, from the system's package manager. */
#include "base/json.h"
#include "base/path.h"
#include "base/say.h"
#include "checks/programs.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "packages"

struct manager {
	const char *program;
	const char *const *refresh, *const *install;
	const char *remove;
	/* The packages whose names differ. */
	const char *useradd, *newuidmap;
};

static const struct manager managers[] = {
	{ "apt-get", WORDS("apt-get", "-qq", "update"),
	    WORDS("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq",
		"install", "--no-install-recommends"),
	    "apt-get remove", "passwd", "uidmap" },
	/* dnf must not be strict, since RHEL has ripgrep only in EPEL. */
	{ "dnf", NULL, WORDS("dnf", "-y", "--setopt=strict=0", "install"),
	    "dnf remove", "shadow-utils", "shadow-utils" },
	{ "pacman", NULL, WORDS("pacman", "-S", "--needed", "--noconfirm"),
	    "pacman -R", "shadow", "shadow" },
	{ "zypper", NULL, WORDS("zypper", "--non-interactive", "install"),
	    "zypper remove", "shadow", "shadow" },
	{ "apk", NULL, WORDS("apk", "add"), "apk del", "shadow",
	    "shadow-subids" },
};

static const struct manager *
find_manager(void)
{
	for (size_t i = 0; i < COUNT(managers); i++)
		if (have_program(managers[i].program))
			return &managers[i];
	return NULL;
}

static const char *
package_of(const char *program)
{
	const struct manager *manager = find_manager();

	if (equal(program, "bwrap"))
		return "bubblewrap";
	if (equal(program, "chown"))
		return "coreutils";
	if (equal(program, "find"))
		return "findutils";
	if (equal(program, "rg"))
		return "ripgrep";
	if (equal(program, "setfacl"))
		return "acl";
	if (equal(program, "useradd") && manager != NULL)
		return manager->useradd;
	if (equal(program, "newuidmap") && manager != NULL)
		return manager->newuidmap;
	return program;
}

/* BusyBox lacks options that we need, such as find's -execdir. */
static bool
is_lacking(const char *name)
{
	AUTO_FREE char *path = system_program(name);
	AUTO_FREE char *real = path != NULL ? path_resolve(path) : NULL;

	return real == NULL || equal(path_name(real), "busybox");
}

static void
find_missing(struct strings *packages)
{
	static const char *const needed[] = { "bwrap", "chown", "find", "git",
		"rg", "setfacl", "socat", "sudo", "tar", "useradd" };

	for (size_t i = 0; i < COUNT(needed); i++)
		if (is_lacking(needed[i]))
			strings_add(packages, package_of(needed[i]));
}

static void
note_packages(const char *const *packages)
{
	json_t *noted = json_object_at(journal_step(ID), "installed");

	for (; *packages != NULL; packages++)
		json_put(noted, *packages, json_true());
	journal_save();
}

static bool
install_packages(const char *const *packages)
{
	const struct manager *manager = find_manager();
	AUTO_STRINGS struct strings argv = { 0 };

	if (manager == NULL) {
		say("there is no apt-get, dnf, pacman, zypper or apk here");
		return false;
	}
	note_packages(packages);
	/* One source that cannot be reached need not stop the others. */
	if (manager->refresh != NULL)
		as_root(manager->refresh);
	strings_add_all(&argv, manager->install);
	strings_add_all(&argv, packages);
	return as_root(strings_words(&argv));
}

bool
install_program(const char *name)
{
	return install_packages(WORDS(package_of(name)));
}

static char *
install_due(void)
{
	AUTO_STRINGS struct strings missing = { 0 };

	find_missing(&missing);

	AUTO_FREE char *list = strings_join(&missing, ", ");

	if (missing.count == 0)
		return NULL;
	return format("install the package%s %s", plural(missing.count), list);
}

static bool
install(void)
{
	AUTO_STRINGS struct strings missing = { 0 };

	find_missing(&missing);
	return missing.count == 0 || install_packages(strings_words(&missing));
}

static char *
noted_packages(void)
{
	AUTO_STRINGS struct strings names = { 0 };
	json_t *noted = journal_note(ID, "installed"), *value;
	const char *name;

	json_object_foreach(noted, name, value)
		strings_add(&names, name);
	return strings_join(&names, " ");
}

/* The packages stay, since other software may have come to depend on them. */
static char *
leave_due(void)
{
	const struct manager *manager = find_manager();
	AUTO_FREE char *list = noted_packages();

	if (*list == '\0' || manager == NULL)
		return NULL;
	return format("leave the packages that it installed; to remove them: "
		      "sudo %s %s",
	    manager->remove, list);
}

const struct step step_packages = { ID, .optional = true,
	.apply = { install_due, install }, .undo = { leave_due, NULL } };
