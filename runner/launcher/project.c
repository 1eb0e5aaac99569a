#include <stdlib.h>

#include "access/grants/grant.h"
#include "access/grants/grantable.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/status.h"
#include "git/folder.h"
#include "runner/launcher/project.h"

static bool
take_granted(struct plan *plan, const char *folder)
{
	AUTO_RECORD struct record record = NO_RECORD;

	if (!record_load(&record))
		die("%s", record.damage);

	const struct grant *found = project_at(&record, folder);

	if (found == NULL)
		return false;
	plan->project = xstrdup(found->path);
	plan->writable = found->kind == GRANT_WRITE;
	return true;
}

static void
offer(const char *top)
{
	AUTO_FREE char *quoted = shell_quote(top);

	if (!can_ask() ||
	    !confirm(true, "Give %s read and write access to %s?",
		runner()->name, top))
		die("%s is not granted; run: claude-safe-grant-access %s", top,
		    quoted);
	if (!grant(top, GRANT_WRITE, false))
		die("the grant is unfinished; run: claude-safe-grant-access %s",
		    quoted);
}

void
project_choose(struct plan *plan)
{
	if (plan->walls.account)
		(void)runner();
	if (plan->options.no_project)
		return;

	AUTO_FREE char *folder = current_folder();

	if (take_granted(plan, folder))
		return;
	plan->project = git_top_level(folder);
	plan->writable = true;
	if (!plan->walls.account) {
		if (!check_not_personal(plan->project))
			exit(OUR_FAILURE);
		return;
	}
	if (!grant_check(plan->project))
		exit(OUR_FAILURE);
	if (!plan->options.dry_run)
		offer(plan->project);
}
