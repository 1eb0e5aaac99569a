#include <grp.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/plan/system.h"

#define FILE_MAX ((size_t)4 << 20)

static bool
is_field(const char *text)
{
	return strpbrk(text, ":\n") == NULL;
}

char *
passwd_entry(const struct plan *plan)
{
	const bool account = plan->walls.account;
	const char *home = request_getenv(&plan->request, "HOME");
	const char *shell = request_getenv(&plan->request, "SHELL");

	if (!is_field(home))
		die("a session's home cannot have a colon or a line break in its path: %s",
		    home);
	return format("%s:x:%u:%u::%s:%s",
	    account ? runner()->name : you()->name,
	    account ? runner()->uid : you()->uid,
	    account ? runner()->gid : you()->gid, home,
	    shell != NULL && is_field(shell) ? shell : "/bin/sh");
}

/* Gives the view the host's file, with `entry' in place of its namesake. */
static void
put_first(struct plan *plan, const char *file, const char *entry)
{
	AUTO_FREE char *host = read_file(file, FILE_MAX, NULL);
	AUTO_FREE char *name = xstrndup(entry, strcspn(entry, ":") + 1);
	AUTO_STRINGS struct strings lines = { 0 }, kept = { 0 };

	if (host == NULL)
		die_errno("%s", file);
	strings_split(&lines, host, "\n");
	strings_addf(&kept, "%s\n", entry);
	for (size_t i = 0; i < lines.count; i++)
		if (after(lines.items[i], name) == NULL)
			strings_addf(&kept, "%s\n", lines.items[i]);

	AUTO_FREE char *text = strings_join(&kept, "");

	steps_add(&plan->request.view, VIEW_DATA, file, text);
}

/*
 * Your group may be known only to a service such as SSSD, which is not in the
 * view. The runner's is always in the file.
 */
static void
name_your_group(struct plan *plan)
{
	const struct group *group = getgrgid(getgid());
	AUTO_FREE char *entry = group != NULL && is_field(group->gr_name)
	    ? format("%s:x:%u:", group->gr_name, getgid())
	    : format("%u:x:%u:", getgid(), getgid());

	put_first(plan, "/etc/group", entry);
}

void
plan_passwd(struct plan *plan)
{
	AUTO_FREE char *entry = passwd_entry(plan);

	put_first(plan, "/etc/passwd", entry);
	if (!plan->walls.account)
		name_your_group(plan);
}
