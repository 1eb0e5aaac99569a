#include "runner/monitor/saving.h"
#include "base/file.h"
#include "base/say.h"

#define USUAL_FILE_MAX ((uint64_t)1 << 30)
#define USUAL_TOTAL_MAX ((uint64_t)20 << 30)
#define USUAL_SESSIONS_MAX 50

static uint64_t
or_usual(uint64_t value, uint64_t usual)
{
	return value != 0 ? value : usual;
}

void
saver_init(
    struct saver *saver, const struct plan *plan, const struct judge *judge)
{
	const struct options *options = &plan->options;
	const bool wanted =
	    plan->writable && !options->no_undo && !options->check_profile;

	*saver = (struct saver){ .backup = NO_BACKUP,
		.session = { .project = wanted ? plan->project : NULL,
		    .save = { .judge = judge,
			.repository = plan->repository,
			.file_max =
			    or_usual(options->undo_max_file, USUAL_FILE_MAX),
			.total_max = or_usual(
			    options->undo_max_total, USUAL_TOTAL_MAX) },
		    .events_max = or_usual(
			options->undo_max_sessions, USUAL_SESSIONS_MAX),
		    .you_sign = plan->signs_by_default,
		    .lock = -1 } };
}

void
saver_observe(const struct result *seen, void *context)
{
	struct saver *saver = context;
	const struct node *node = seen->node;

	if (seen->runners && saver->session.project != NULL &&
	    S_ISREG(node->st.st_mode))
		table_set(&saver->made, node->path, 1);
}

bool
saver_begin(struct saver *saver)
{
	if (saver->session.project == NULL ||
	    session_save_before(&saver->session, &saver->made))
		return true;
	say("the session could not be undone, so it was not started; mend that, or start it with --no-undo");
	return false;
}

void
saver_lock(struct saver *saver)
{
	saver->ended = time_now();
	if (saver->session.lock != -1 &&
	    !backup_open(&saver->backup, saver->session.project))
		close_fd(&saver->session.lock);
}

void
saver_end(struct saver *saver, bool stirred)
{
	AUTO_FREE char *summary = saver->session.lock != -1
	    ? session_save_after(&saver->session, &saver->backup,
		  stirred ? &saver->made : NULL, saver->ended)
	    : NULL;
	AUTO_FREE char *errands = saver->errands != NULL
	    ? format("%s (see claude-safe-log)", saver->errands)
	    : NULL;

	if (summary != NULL)
		say("%s%s%s; see claude-safe-undo --diff, or take it back with claude-safe-undo",
		    errands != NULL ? errands : "", errands != NULL ? "; " : "",
		    summary);
	else if (errands != NULL)
		say("%s", errands);
	backup_close(&saver->backup);
}
