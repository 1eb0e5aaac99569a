/* Saving what a sweep has found. */
#include "access/sweep.h"
#include "base/path.h"
#include "base/say.h"

static bool
keep_denial(const struct denial *denial, const void *whole_tree)
{
	return denial->named || path_within(denial->path, whole_tree) == NULL;
}

/* A full disk must not end a session, which can do with what is in memory. */
static void
save(struct sweep *sweep)
{
	struct judge *judge = sweep->judge;

	if (record_try_commit(&judge->record) == 0) {
		denials_free(&judge->unsaved);
		return;
	}
	if (!sweep->guards->in_session)
		die_errno("cannot save the record of grants");
	if (judge->unsaved.count == 0)
		warning_errno("cannot save the record of denied files");
	denials_put_all(&judge->unsaved, &sweep->denials);
	record_load(&judge->record);
}

void
sweep_record(struct sweep *sweep, const char *whole_tree)
{
	struct judge *judge = sweep->judge;
	struct record *record = &judge->record;

	/* A session can keep a denied file out of sight for a while. */
	if (!sweep->alone || sweep->closed.count > 0)
		whole_tree = NULL;
	if (sweep->dry ||
	    (whole_tree == NULL && sweep->denials.count == 0 &&
		json_object_size(sweep->unsaved) == 0))
		return;
	if (!judge->accountless)
		record_edit(record);
	if (whole_tree != NULL)
		denials_keep(&record->denials, keep_denial, whole_tree);
	denials_put_all(&record->denials, &judge->unsaved);
	denials_put_all(&record->denials, &sweep->denials);
	if (json_object_size(sweep->unsaved) > 0 &&
	    json_object_update(record->originals, sweep->unsaved) == -1)
		die_of_memory();
	json_object_clear(sweep->unsaved);
	if (!judge->accountless)
		save(sweep);
	judge_update(judge);
}
