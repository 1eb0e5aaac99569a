#include <errno.h>
#include <string.h>

#include "access/grants/ancestors.h"
#include "access/grants/session_grants.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/socket.h"
#include "git/skip.h"
#include "policy/sessions.h"
#include "runner/monitor/folders.h"
#include "runner/monitor/whole.h"

#define ANSWER_MAX 65536

static bool
is_open(const struct plan *plan, const char *path, enum grant_kind kind)
{
	const struct step *step = plan_step_at(plan, path);

	return plan_holds(plan, path) &&
	    (kind == GRANT_READ || (step != NULL && step->kind == VIEW_WRITE) ||
		(plan->writable && path_within(path, plan->project)));
}

/* The folder needs a link at its path, so nothing may be there yet. */
static bool
has_room(const struct plan *plan, const char *path)
{
	const struct steps *view = &plan->request.view;

	for (size_t i = 0; i < plan->trees.count; i++)
		if (paths_overlap(path, plan->trees.items[i]))
			return false;
	for (size_t i = 0; i < view->count; i++)
		if (path_within(view->items[i].path, path))
			return false;
	return !plan_shows(plan, path) &&
	    (HAS_NAMESPACES || !plan->walls.confinement);
}

static bool
holds_whitelist(const struct plan *plan, const char *folder)
{
	for (size_t i = 0; i < plan->network.files.count; i++) {
		AUTO_FREE char *path =
		    path_from(plan->request.settings[SET_FOLDER],
			plan->network.files.items[i]);
		AUTO_FREE char *real = path_resolve(path);

		if (path_within(path, folder) || path_within(real, folder))
			return true;
	}
	return false;
}

static bool
record(struct running *running, const struct grant *grant)
{
	struct judge *judge = &running->monitor.judge;
	struct session_grants one = { 0 };

	if (judge->accountless) {
		session_grants_add(&judge->record.session_grants, grant, "");
		return true;
	}
	session_grants_add(&one, grant, "");

	const bool recorded = session_grants_begin(&one);

	session_grants_free(&one);
	strings_add_once(&judge->trees, grant->path);
	judge_update(judge);
	return recorded && ancestors_update(judge, NULL);
}

static bool
mount_in_view(
    struct running *running, const struct grant *grant, const struct stat *st)
{
	AUTO_STRINGS struct strings words = { 0 };
	int ends[2];

	strings_add(&words, grant->path);
	strings_take(&words, file_number(st));
	strings_add(&words, grant->kind == GRANT_WRITE ? "yes" : "");
	monitor_take_pins(&running->monitor, &words);
	socket_pair(ends);

	const int sent = message_send(
	    running->channel, MSG_MOUNT, strings_words(&words), ends[1]);

	close_fd(&ends[1]);

	AUTO_FREE char *answer =
	    sent == 0 ? read_stream(ends[0], ANSWER_MAX, NULL) : NULL;

	close_fd(&ends[0]);
	if (answer != NULL && ends_with(answer, MOUNTED))
		return true;
	AUTO_FREE char *cause = escape(answer != NULL ? trim(answer) : "");

	fprintf(stderr, "%s\n", cause);
	return say_error("%s was not opened", grant->path);
}

/* After a failure the grant stays recorded, so the exit takes it back. */
static bool
open_new(struct running *running, const char *path, enum grant_kind kind)
{
	struct plan *plan = running->plan;
	struct stat st;

	if (lstat(path, &st) == -1 ||
	    session_update(running->session, plan->project, &plan->trees) == -1)
		return say_error("%s: %s", path, strerror(errno));
	if (!S_ISDIR(st.st_mode))
		return say_error(
		    "%s is no folder; a running session can gain only those",
		    path);

	const struct grant grant = { .path = (char *)path,
		.kind = kind,
		.phase = PHASE_DONE,
		.folder = st.st_ino };

	session_grants_add(&plan->session_grants, &grant, "");
	monitor_send_pins(&running->monitor, running->channel);
	return record(running, &grant) &&
	    monitor_add_tree(&running->monitor, path) &&
	    (!plan_mounts(plan) || mount_in_view(running, &grant, &st));
}

bool
folder_open(struct running *running, const char *path, enum grant_kind kind)
{
	struct plan *plan = running->plan;
	AUTO_FREE char *quoted = shell_quote(path);

	if (is_open(plan, path, kind)) {
		say("a session has %s already, and keeps the access that it has",
		    path);
		return true;
	}
	if (kind == GRANT_WRITE && holds_whitelist(plan, path))
		return say_error(
		    "%s holds the session's --network-whitelist", path);
	if (!has_room(plan, path))
		return say_error("%s; start the session again with --%s %s",
		    HAS_NAMESPACES
			? "that overlaps what the session sees already"
			: "a running session cannot gain a folder on macOS",
		    kind == GRANT_WRITE ? "allow" : "ro-allow", quoted);
	strings_add(&plan->trees, path);
	if (open_new(running, path, kind)) {
		plan_tree(plan, path, kind == GRANT_WRITE);
		return true;
	}
	/* With no view, the session can already reach what has been granted. */
	if (!plan->walls.confinement)
		return false;
	strings_remove(&plan->trees, path);
	git_skip_undo(path);
	free_pointer(&running->monitor.guards.failure);
	running->monitor.guards.failure = NULL;
	return false;
}
