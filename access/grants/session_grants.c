#include "access/grants/session_grants.h"
#include "access/grants/ancestors.h"
#include "access/grants/clear.h"
#include "access/grants/special.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "base/say.h"
#include "git/skip.h"
#include "policy/sessions.h"

/* A device or a socket is no tree of the session's, so no monitor opens it. */
static bool
open_if_special(const char *path)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&update_job, &judge, &guards);
	struct stat st;

	if (lstat(path, &st) == -1 || !is_special(st.st_mode))
		return true;
	judge_open(&judge, path);

	AUTO_CLOSE int lock = tree_lock(&judge, path);

	reconcile_tree(&pass, path, 0);
	return report_failures(&pass);
}

bool
session_grants_begin(const struct session_grants *session_grants)
{
	AUTO_RECORD struct record record = NO_RECORD;

	if (session_grants->count == 0)
		return true;
	record_edit(&record);
	for (size_t i = 0; i < session_grants->count; i++)
		session_grants_add(&record.session_grants,
		    &session_grants->items[i].grant, session_name());

	bool done = record_commit(&record);

	for (size_t i = 0; done && i < session_grants->count; i++)
		done = open_if_special(session_grants->items[i].grant.path);
	return done;
}

static bool
mark_over(struct record *record, struct session_grants *over)
{
	record_edit(record);
	for (size_t i = 0; i < record->session_grants.count; i++) {
		struct session_grant *session_grant =
		    &record->session_grants.items[i];

		if (session_is_live(session_grant->session))
			continue;
		session_grant->grant.phase = PHASE_REVOKING;
		session_grants_add(
		    over, &session_grant->grant, session_grant->session);
	}
	return record_commit(record);
}

static bool
take_back(const struct session_grant *session_grant, bool with_sudo)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;

	judge.cautious = true;
	judge_open(&judge, session_grant->grant.path);

	AUTO_CLOSE int lock = tree_lock(&judge, session_grant->grant.path);

	judge_update(&judge);
	git_skip_undo(session_grant->grant.path);
	if (!clear_session_grant(&judge, &session_grant->grant, with_sudo) ||
	    !ancestors_update(&judge, NULL))
		return false;
	record_edit(&judge.record);
	session_grants_drop(&judge.record.session_grants, session_grant);
	return record_commit(&judge.record);
}

bool
session_grants_end(bool with_sudo)
{
	AUTO_RECORD struct record record = NO_RECORD;
	struct session_grants over = { 0 };

	if (!record_load(&record))
		return say_error("%s", record.damage);
	if (record.session_grants.count == 0)
		return true;

	const bool marked = mark_over(&record, &over);
	bool done = marked;

	for (size_t i = 0; marked && i < over.count; i++)
		done = take_back(&over.items[i], with_sudo) && done;
	session_grants_free(&over);
	return done;
}

void
session_grants_waiting(struct strings *paths)
{
	AUTO_RECORD struct record record = NO_RECORD;

	if (!record_load(&record))
		warning("%s", record.damage);
	for (size_t i = 0; i < record.session_grants.count; i++) {
		const struct grant *grant =
		    &record.session_grants.items[i].grant;

		if (grant->phase == PHASE_REVOKING)
			strings_add_once(paths, grant->path);
	}
}
