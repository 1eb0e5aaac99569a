#include <stdlib.h>

#include "base/say.h"
#include "checks/account.h"
#include "checks/bash_sandbox.h"
#include "checks/checks.h"
#include "checks/host.h"
#include "checks/programs.h"

#define EVERYONE (INSTALLER | LAUNCHER | AUDIT)

/* clang-format off */
const struct check checks[] = {
	{ "ptrace-scope",    EVERYONE,          { 0 },                   ON_LINUX(check_ptrace_scope) },
	{ "user-namespaces", EVERYONE,          { .confinement = true }, ON_LINUX(check_user_namespaces) },
	{ "bubblewrap",      EVERYONE,          { .confinement = true }, ON_LINUX(check_bubblewrap) },
	{ "sip",             EVERYONE,          { 0 },                   ON_MACOS(check_sip) },
	{ "seatbelt",        EVERYONE,          { .confinement = true }, ON_MACOS(check_seatbelt) },
	{ "privacy-controls", LAUNCHER | AUDIT, { 0 },                   ON_MACOS(check_privacy_controls) },
	{ "developer-tools", INSTALLER | AUDIT, { 0 },                   ON_MACOS(check_developer_tools) },
	{ "sudo",            EVERYONE,          { .account = true },     check_sudo },
	{ "programs",        INSTALLER | AUDIT, { 0 },                   ON_LINUX(check_programs) },
	{ "claude",          INSTALLER | AUDIT, { 0 },                   check_claude },
	{ "set-up",          EVERYONE,          { .account = true },     check_setup },
	{ "runner-shell",    EVERYONE,          { .account = true },     check_runner_shell },
	{ "runner-groups",   INSTALLER | AUDIT, { .account = true },     check_runner_groups },
	{ "local-groups",    LAUNCHER,          { .account = true },     check_local_groups },
	{ "runner-home",     EVERYONE,          { .account = true },     check_runner_home },
	{ "bash-sandbox",    UNCONFINED,        { 0 },                   check_bash_sandbox },
	{ 0 }
};
/* clang-format on */

bool
check_applies(
    const struct check *check, enum checker checker, const struct walls *walls)
{
	const unsigned also =
	    checker == LAUNCHER && !walls->confinement ? UNCONFINED : 0;

	return check->look != NULL &&
	    (check->checkers & (checker | also)) != 0 &&
	    (walls->account || !check->about.account) &&
	    (walls->confinement || !check->about.confinement);
}

struct finding
finding(enum verdict verdict, const char *fix, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	const struct finding made = { verdict, vformat(fmt, args), fix };
	va_end(args);
	return made;
}

void
finding_free(struct finding *found)
{
	free(found->message);
}

bool passes(struct finding (*look)(void))
{
	AUTO_FINDING struct finding found = look();

	return found.verdict == PASS;
}

static char *
describe(const struct finding *found)
{
	return found->fix != NULL ? format("%s; %s", found->message, found->fix)
				  : xstrdup(found->message);
}

void
checks_at_install(void)
{
	const struct walls all = { true, true };

	for (const struct check *check = checks; check->id != NULL; check++) {
		if (!check_applies(check, INSTALLER, &all))
			continue;

		AUTO_FINDING struct finding found = check->look();
		AUTO_FREE char *text = describe(&found);

		if (found.verdict != PASS)
			warning("%s", text);
	}
}

void
checks_at_launch(const struct walls *walls, bool strict)
{
	size_t warnings = 0;

	for (const struct check *check = checks; check->id != NULL; check++) {
		if (!check_applies(check, LAUNCHER, walls))
			continue;

		AUTO_FINDING struct finding found = check->look();
		AUTO_FREE char *text = describe(&found);

		if (found.verdict == FAIL)
			die("%s", text);
		if (found.verdict == WARN && (strict || found.fix != NULL)) {
			warning("%s", text);
			warnings++;
		}
	}
	if (strict && warnings > 0)
		die("--strict allows no warning, and there %s %zu",
		    warnings == 1 ? "is" : "are", warnings);
}
