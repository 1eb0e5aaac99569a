
#include "checks/checks.h"
#include "access/reconcile/report.h"
#include "base/say.h"
#include "checks/account.h"
#include "checks/editors.h"
#include "checks/host.h"
#include "checks/policy.h"
#include "checks/programs.h"
#include "checks/reach.h"

#define EVERYONE (INSTALLER | LAUNCHER | AUDIT)
#define EVERYONE_ONCE (INSTALLER | ONCE | AUDIT)

/* clang-format off */
const struct check checks[] = {
	{ "ptrace-scope",     "host",    EVERYONE,          { 0 },                   ON_LINUX(check_ptrace_scope) },
	{ "user-namespaces",  "host",    EVERYONE,          { .confinement = true }, ON_LINUX(check_user_namespaces) },
	{ "landlock",         "host",    AUDIT,             { .confinement = true }, ON_LINUX(check_landlock) },
	{ "apparmor",         "host",    AUDIT,             { .confinement = true }, ON_LINUX(check_apparmor) },
	{ "protected-links",  "host",    AUDIT,             { 0 },                   ON_LINUX(check_protected_links) },
	{ "chmod-relay",      "host",    EVERYONE_ONCE,     { .account = true },     ON_LINUX(check_chmod_relay) },
	{ "bubblewrap",       "host",    EVERYONE,          { .confinement = true }, ON_LINUX(check_bubblewrap) },
	{ "sip",              "host",    EVERYONE,          { 0 },                   ON_MACOS(check_sip) },
	{ "seatbelt",         "host",    EVERYONE,          { .confinement = true }, ON_MACOS(check_seatbelt) },
	{ "privacy-controls", "host",    LAUNCHER | AUDIT,  { 0 },                   ON_MACOS(check_privacy_controls) },
	{ "developer-tools",  "host",    INSTALLER | AUDIT, { 0 },                   ON_MACOS(check_developer_tools) },
	{ "sudo",             "host",    EVERYONE,          { .account = true },     check_sudo },
	{ "uidmap",           "host",    INSTALLER | AUDIT, { .account = true },     ON_LINUX(check_uidmap) },
	{ "programs",         "host",    INSTALLER | AUDIT, { 0 },                   ON_LINUX(check_programs) },
	{ "versions",         "host",    AUDIT,             { 0 },                   ON_LINUX(check_versions) },
	{ "claude",           "host",    INSTALLER | AUDIT, { 0 },                   check_claude },
	{ "editors",          "host",    AUDIT,             { 0 },                   check_editors },
	{ "set-up",           "account", EVERYONE,          { .account = true },     check_setup },
	{ "runner-locked",    "account", AUDIT,             { .account = true },     check_runner_locked },
	{ "runner-shell",     "account", EVERYONE,          { .account = true },     check_runner_shell },
	{ "runner-groups",    "account", INSTALLER | AUDIT, { .account = true },     check_runner_groups },
	{ "local-groups",     "account", LAUNCHER,          { .account = true },     check_local_groups },
	{ "runner-home",      "account", EVERYONE,          { .account = true },     check_runner_home },
	{ "runner-ids",       "account", INSTALLER | AUDIT, { .account = true },     ON_LINUX(check_runner_ids) },
	{ "hand-back",        "account", AUDIT,             { .account = true },     check_hand_back },
	{ "runner-sudo",      "account", AUDIT,             { .account = true },     check_runner_sudo },
	{ "runner-cron",      "account", AUDIT,             { .account = true },     check_runner_cron },
	{ "runner-linger",    "account", AUDIT,             { .account = true },     ON_LINUX(check_runner_linger) },
	{ "runner-processes", "account", AUDIT,             { .account = true },     check_runner_processes },
	{ "runner-writes",    "account", AUDIT,             { .account = true },     check_runner_writes },
	{ "options",          "policy",  AUDIT,             { 0 },                   check_options },
	{ "settings-sync",    "policy",  AUDIT,             { 0 },                   check_settings_sync },
	{ "acl-drift",        "policy",  AUDIT,             { .account = true },     check_acl_drift },
	{ "held-files",       "policy",  AUDIT,             { 0 },                   check_held_files },
	{ "git-history",      "policy",  AUDIT,             { 0 },                   check_git_history },
	{ 0 }
};
/* clang-format on */

bool
check_applies(
    const struct check *check, enum checker checker, const struct walls *walls)
{
	return check->look != NULL && (check->checkers & checker) != 0 &&
	    (walls->account || !check->about.account) &&
	    (walls->confinement || !check->about.confinement);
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

void
checks_once(const struct walls *walls)
{
	for (const struct check *check = checks; check->id != NULL; check++) {
		if (!check_applies(check, ONCE, walls))
			continue;

		AUTO_FINDING struct finding found = check->look();
		AUTO_FREE char *text = describe(&found);

		if (found.verdict != PASS && is_news(check->id))
			warning("%s", text);
	}
}
