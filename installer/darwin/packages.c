/* Missing programs, from Homebrew, which must never run as root. */
#include <unistd.h>

#include "base/say.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

#define ID "packages"

static bool
brew_install(const char *formula)
{
	AUTO_FREE char *brew = find_program("brew", LOCAL_PATH);

	if (brew == NULL || getuid() == 0) {
		say("%s comes from Homebrew, which %s", formula,
		    brew == NULL ? "is not installed" : "does not run as root");
		return false;
	}
	journal_set_note(ID, formula, json_true());
	return as_you(WORDS(brew, "install", formula));
}

bool
install_program(const char *name)
{
	return brew_install(equal(name, "npm") ? "node" : name);
}

static char *
install_due(void)
{
	AUTO_FREE char *rg = find_program("rg", LOCAL_PATH);
	AUTO_FREE char *brew = find_program("brew", LOCAL_PATH);

	return rg == NULL && brew != NULL
	    ? xstrdup("install ripgrep with Homebrew")
	    : NULL;
}

static bool
install(void)
{
	return brew_install("ripgrep");
}

/* The packages stay, since other software may have come to depend on them. */
static char *
leave_due(void)
{
	const bool node = journal_note(ID, "node") != NULL;
	const bool ripgrep = journal_note(ID, "ripgrep") != NULL;

	if (!node && !ripgrep)
		return NULL;
	return format(
	    "leave the packages that it installed; to remove them: brew uninstall%s%s",
	    node ? " node" : "", ripgrep ? " ripgrep" : "");
}

const struct step step_packages = { ID, .optional = true,
	.apply = { install_due, install }, .undo = { leave_due, NULL } };
