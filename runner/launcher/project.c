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
#include "runner/plan/claude/trust.h"

char *
project_here(struct grant *granted)
{
	AUTO_FREE char *folder = current_folder();
	AUTO_RECORD struct record record = NO_RECORD;

	if (!record_load(&record))
		die("%s", record.damage);

	const struct grant *found = project_at(&record, folder);

	if (found == NULL)
		return git_top_level(folder);

	char *project = xstrdup(found->path);

	if (granted != NULL)
		*granted =
		    (struct grant){ .path = project, .kind = found->kind };
	return project;
}

static void
offer(const char *top)
{
	AUTO_FREE char *quoted = shell_quote(top);

	if (!can_ask() ||
	    !confirm(true,
		"Give %s read and write access to %s, and let Claude trust its settings and hooks in sessions?",
		runner()->name, top))
		die("%s is not granted; run: claude-safe-grant-access %s", top,
		    quoted);
	if (!grant(top, GRANT_WRITE, false))
		die("the grant is unfinished; run: claude-safe-grant-access %s",
		    quoted);
	trust_project(top);
}

void
project_choose(struct plan *plan)
{
	if (plan->walls.account)
		(void)runner();
	if (plan->options.no_project)
		return;

	struct grant granted = { .kind = GRANT_WRITE };

	plan->project = project_here(&granted);
	plan->writable = granted.kind == GRANT_WRITE;
	if (granted.path != NULL)
		return;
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
