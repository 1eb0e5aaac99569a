#include "access/grants/tools.h"
#include "access/grants/ancestors.h"
#include "access/grants/grant.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"

/* How far down a known toolchain is looked at again on each launch. */
#define TOOL_LEVELS 2

/* Whether the path needs a first grant, or one in place of an outdated one. */
static bool
needs_grant(const struct record *record, const char *path)
{
	const struct grant *known = record_grant(record, path);
	struct stat st;

	if (known == NULL)
		return project_at(record, path) == NULL &&
		    ancestors_cover(path);
	return known->kind == GRANT_TOOL &&
	    (known->phase != PHASE_DONE ||
		(known->folder != 0 && stat(path, &st) == 0 &&
		    known->folder != st.st_ino));
}

static bool
plan_tools(
    struct record *record, const struct strings *paths, struct strings *gone)
{
	for (size_t i = 0; i < record->count; i++) {
		struct grant *grant = &record->grants[i];

		if (grant->kind == GRANT_TOOL && !grant_present(grant)) {
			grant->phase = PHASE_REVOKING;
			strings_add(gone, grant->path);
		}
	}
	for (size_t i = 0; i < paths->count; i++)
		if (needs_grant(record, paths->items[i]) &&
		    !grant_begin(record, paths->items[i], GRANT_TOOL))
			return false;
	return true;
}

/* A tool that cannot be opened is only reported. False if the pass fails. */
static bool
reconcile_tool(struct judge *judge, const char *path)
{
	const struct grant *grant = record_grant(&judge->record, path);
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&update_job, judge, &guards);

	if (grant == NULL || grant->kind != GRANT_TOOL)
		return true;

	const bool first = grant->phase != PHASE_DONE;

	pass.doing = "granting tools";
	reconcile_tree(&pass, path, first ? ALL_LEVELS : TOOL_LEVELS);
	if (!report_failures(&pass))
		return !pass.failed;
	return !first || grant_done(judge, path);
}

bool
grant_tools(const struct strings *paths)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_STRINGS struct strings gone = { 0 };

	record_edit(&judge.record);
	if (!plan_tools(&judge.record, paths, &gone) ||
	    !record_commit(&judge.record))
		return false;
	strings_add_all(&judge.trees, strings_words(paths));
	judge_open(&judge, NULL);
	for (size_t i = 0; i < paths->count; i++)
		if (!reconcile_tool(&judge, paths->items[i]))
			return false;
	if (!ancestors_update(&judge, NULL))
		return false;
	if (gone.count == 0)
		return true;
	record_edit(&judge.record);
	for (size_t i = 0; i < gone.count; i++)
		record_drop_grant(&judge.record, gone.items[i]);
	return record_commit(&judge.record);
}
