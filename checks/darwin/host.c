#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <unistd.h>

#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "checks/darwin/groups.h"
#include "checks/host.h"
#include "checks/macos.h"
#include "checks/programs.h"

#define GROUPS_MAX 256

static const struct run_options quietly = {
	.folder = "/", .no_input = true, .quiet = true
};

/* csrutil exits with the same status in every state, so we read its output. */
struct finding
check_sip(void)
{
	AUTO_FREE char *output = NULL;

	capture(WORDS("csrutil", "status"), &quietly, &output, NULL);
	return sip_finding(output);
}

struct finding
check_seatbelt(void)
{
	if (!have_program("sandbox-exec"))
		return finding(
		    FAIL, "use --no-confine", "this macOS has no sandbox-exec");
	return finding(PASS, NULL, "sandbox-exec is installed");
}

/* The privacy controls refuse with EPERM, and an ACL with EACCES. */
struct finding
check_privacy_controls(void)
{
	AUTO_CLOSE int fd = open(".", O_RDONLY | O_CLOEXEC);

	if (fd == -1 && errno == EPERM)
		return finding(FAIL,
		    "allow it in System Settings, Privacy & Security, Files and Folders",
		    "macOS keeps your terminal out of this folder");

	AUTO_FREE char *here = getcwd(NULL, 0);

	if (here != NULL && is_tcc_guarded(here, you()->home))
		return finding(WARN, NULL,
		    "the privacy controls of macOS guard this folder, and may keep the runner out; "
		    "one such as ~/Developer is not guarded");
	return finding(PASS, NULL,
	    "the privacy controls of macOS leave this folder alone");
}

void
runner_other_groups(struct strings *names)
{
	int gids[GROUPS_MAX], count = GROUPS_MAX;

	if (getgrouplist(runner()->name, (int)runner()->gid, gids, &count) ==
	    -1)
		strings_add(names, "too many to list");
	for (int i = 0; i < count && i < GROUPS_MAX; i++) {
		const struct group *group = getgrgid((gid_t)gids[i]);

		if (group == NULL)
			strings_addf(names, "%d", gids[i]);
		else if (!equal(group->gr_name, runner()->name) &&
		    !is_implicit_group(group->gr_name))
			strings_add_once(names, group->gr_name);
	}
}

bool
runner_in_other_group(void)
{
	AUTO_STRINGS struct strings names = { 0 };

	runner_other_groups(&names);
	return names.count > 0;
}

/*
 * A site may put every account in groups of its own. That must not stop a
 * launch, so only the privileged groups count here.
 */
struct finding
check_local_groups(void)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (find_runner() != NULL)
		runner_other_groups(&names);
	for (size_t i = 0; i < names.count; i++)
		if (words_have(
			WORDS("admin", "staff", "wheel"), names.items[i]))
			return finding(FAIL, REPAIR, "%s is in the group %s",
			    runner()->name, names.items[i]);
	return finding(
	    PASS, NULL, "the runner is not in admin, staff or wheel");
}

struct finding
check_runner_locked(void)
{
	const char *name = runner()->name;
	AUTO_FREE char *path = path_join("/Users", name);
	AUTO_FREE char *record = NULL;

	if (capture(WORDS("dscl", ".", "-read", path), &quietly, &record,
		NULL) != 0)
		return finding(WARN, NULL, "dscl cannot read %s", path);
	if (!dscl_locked(record))
		return finding(FAIL, REPAIR, "%s is not locked", name);
	return finding(PASS, NULL, "%s is locked", name);
}

/* Without the Command Line Tools, /usr/bin/git only offers to fetch them. */
struct finding
check_developer_tools(void)
{
	AUTO_FREE char *folder = NULL;

	if (capture(WORDS("xcode-select", "-p"), &quietly, &folder, NULL) != 0)
		return finding(
		    WARN, "run xcode-select --install", "git is not installed");
	return finding(
	    PASS, NULL, "the developer tools are in %s", trim(folder));
}
