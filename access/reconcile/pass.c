#include <errno.h>
#include <string.h>

#include "access/reconcile/pass.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define PROGRESS_EVERY 512
#define PROGRESS_MS 250

void
pass_tick(struct pass *pass, size_t count)
{
	const size_t seen =
	    atomic_fetch_add(&pass->tallies[SEEN], count) + count;

	if (pass->doing == NULL || seen % PROGRESS_EVERY >= count)
		return;
	if (pass->progress_ms != 0 &&
	    now_ms() - pass->progress_ms < PROGRESS_MS)
		return;
	if (atomic_exchange(&pass->progress_ms, now_ms()) != 0)
		progress("%s: %zu files", pass->doing, seen);
}

void
pass_note(struct pass *pass, struct strings *list, const char *path)
{
	pthread_mutex_lock(&pass->mutex);
	strings_add(list, path);
	pthread_mutex_unlock(&pass->mutex);
}

void
pass_deny(struct pass *pass, const struct denial *denial)
{
	pthread_mutex_lock(&pass->mutex);
	denials_put(&pass->denials, denial);
	pthread_mutex_unlock(&pass->mutex);
}

void
pass_fail(struct pass *pass, const char *what)
{
	pass->failed = true;
	guards_fail(pass->guards, format("%s: %s", what, strerror(errno)));
}

static bool
keep_denial(const struct denial *denial, const void *whole_tree)
{
	return denial->named || path_within(denial->path, whole_tree) == NULL;
}

/* A full disk must not end a session, which can do with what is in memory. */
static void
save(struct pass *pass)
{
	struct judge *judge = pass->judge;

	if (record_try_commit(&judge->record) == 0) {
		denials_free(&judge->unsaved);
		return;
	}
	if (!pass->guards->in_session)
		pass_fail(pass, "cannot save the record of grants");
	else if (judge->unsaved.count == 0)
		warning_errno("cannot save the record of denied files");
	denials_put_all(&judge->unsaved, &pass->denials);
	record_load(&judge->record);
}

void
pass_save(struct pass *pass, const char *whole_tree)
{
	struct judge *judge = pass->judge;
	struct record *record = &judge->record;

	/* A session can keep a denied file out of sight for a while. */
	if (!pass->alone || pass->failed || pass->closed.count > 0)
		whole_tree = NULL;
	if (whole_tree == NULL && pass->denials.count == 0 &&
	    json_object_size(pass->unsaved) == 0)
		return;
	if (!judge->accountless)
		record_edit(record);
	if (whole_tree != NULL)
		denials_keep(&record->denials, keep_denial, whole_tree);
	denials_put_all(&record->denials, &judge->unsaved);
	denials_put_all(&record->denials, &pass->denials);
	if (json_object_size(pass->unsaved) > 0 &&
	    json_object_update(record->originals, pass->unsaved) == -1)
		die_of_memory();
	json_object_clear(pass->unsaved);
	if (!judge->accountless)
		save(pass);
	judge_update(judge);
}

void
pass_free(struct pass *pass)
{
	for (size_t i = 0; i < TALLIES; i++)
		strings_free(&pass->examples[i]);
	for (size_t i = 0; i < PINS; i++)
		strings_free(&pass->pins[i]);
	strings_free(&pass->closed);
	strings_free(&pass->stranded);
	strings_free(&pass->sockets);
	strings_free(&pass->later);
	strings_free(&pass->again);
	table_free(&pass->leads);
	strings_free(&pass->led_to);
	strings_free(&pass->checkouts);
	denials_free(&pass->denials);
	table_free(&pass->links_seen);
	json_decref(pass->unsaved);
}
