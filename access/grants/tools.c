#include "access/grants/tools.h"
#include "access/grants/ancestors.h"
#include "access/grants/grant.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"

/* How far down a known toolchain is looked at again on each launch. */
#define TOOL_LEVELS 2

static void
plan_tools(
    struct record *record, const struct strings *paths, struct strings *gone)
{
	for (size_t i = 0; i < record->count; i++)
		if (record->grants[i].kind == GRANT_TOOL &&
		    !grant_present(&record->grants[i]))
			strings_add(gone, record->grants[i].path);
	for (size_t i = 0; i < gone->count; i++)
		record_grant(record, gone->items[i])->phase = PHASE_REVOKING;
	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->items[i];
		const struct grant *known = record_grant(record, path);
		struct stat st;

		if (known == NULL ? project_at(record, path) == NULL &&
			    ancestors_cover(path)
				  : known->kind == GRANT_TOOL &&
			    (known->phase != PHASE_DONE ||
				(known->folder != 0 && stat(path, &st) == 0 &&
				    known->folder != st.st_ino)))
			grant_begin(record, path, GRANT_TOOL);
	}
}

static void
reconcile_tool(struct judge *judge, const char *path)
{
	const struct grant *grant = record_grant(&judge->record, path);
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&update_job, judge, &guards);

	if (grant == NULL || grant->kind != GRANT_TOOL)
		return;

	const bool first = grant->phase != PHASE_DONE;

	pass.doing = "granting tools";
	reconcile_tree(&pass, path, first ? ALL_LEVELS : TOOL_LEVELS);
	if (report_failures(&pass) && first)
		grant_done(judge, path);
}

void
grant_tools(const struct strings *paths)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_STRINGS struct strings gone = { 0 };

	record_edit(&judge.record);
	plan_tools(&judge.record, paths, &gone);
	record_commit(&judge.record);
	strings_add_all(&judge.trees, strings_words(paths));
	judge_open(&judge, NULL);
	for (size_t i = 0; i < paths->count; i++)
		reconcile_tool(&judge, paths->items[i]);
	ancestors_update(&judge, NULL);
	if (gone.count == 0)
		return;
	record_edit(&judge.record);
	for (size_t i = 0; i < gone.count; i++)
		record_drop_grant(&judge.record, gone.items[i]);
	record_commit(&judge.record);
}
