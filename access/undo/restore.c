#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "access/undo/look.h"
#include "access/undo/put_back.h"
#include "access/undo/restore.h"
#include "access/undo/save.h"
#include "access/walk/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define FAILURES_NAMED 10
#define PROGRESS_MS 250

struct restoring {
	const struct undo *undo;
	const struct judge *judge;
	size_t next; /* the repair that is due */
	char *path;  /* its place; NULL after the last */
	char *draft;
	size_t failures;
	int64_t progress_ms;
};

/* A node on the way to the next repair, or at it. */
struct level {
	struct restoring *restoring;
	struct node node; /* its handle is -1 if nothing is there */
	struct ruling ruling;
	const struct repair *repair; /* or NULL */
};

/* Makes the first repair that changes something, from this one on, due. */
static void
go_to(struct restoring *restoring, size_t next)
{
	const struct undo *undo = restoring->undo;

	while (next < undo->count && undo->repairs[next].action > REMOVE)
		next++;
	restoring->next = next;
	free_pointer(&restoring->path);
	restoring->path = next < undo->count
	    ? backup_place(undo->backup, undo->repairs[next].path)
	    : NULL;
	if (now_ms() - restoring->progress_ms < PROGRESS_MS)
		return;
	restoring->progress_ms = now_ms();
	progress("restoring: %zu of %zu files", next, undo->count);
}

static void
fail(struct restoring *restoring, const char *path, const char *why)
{
	if (restoring->failures++ < FAILURES_NAMED)
		warning("%s was not restored: %s", path, why);
}

static bool
is_due_below(const struct level *level)
{
	const char *path = level->restoring->path;

	return path != NULL && path_below(path, level->node.path);
}

static bool
is_there(const struct node *node)
{
	return node->st.st_mode != 0;
}

/* You may be at work in the project, and what you have just written is unsaved.
 */
static bool
is_as_saved(const struct level *level)
{
	const struct version *saved = level->repair->now;
	const struct node *node = &level->node;
	AUTO_SOURCE struct source source = NO_SOURCE;

	if (saved == NULL || !is_there(node))
		return !is_savable(node);
	if ((saved->mode & S_IFMT) != (node->st.st_mode & S_IFMT))
		return false;
	return saved->copy == 0 || saved->stamp == stamp_of(&node->st) ||
	    (source_open(&source, node, true) &&
		source_equals(
		    &source, level->restoring->undo->backup->fd, saved));
}

static struct destination
destination_of(const struct level *level)
{
	const struct restoring *restoring = level->restoring;
	const struct backup *backup = restoring->undo->backup;

	return (struct destination){ .judge = restoring->judge,
		.project = backup->project,
		.folder = level->node.parent,
		.name = level->node.name,
		.draft = restoring->draft,
		.ruling = &level->ruling,
		.granted_by_name = record_grant(&restoring->judge->record,
				       level->node.path) != NULL,
		.replaces = is_there(&level->node),
		.backup = backup->fd };
}

/* The judge is asked about what is coming, and not about what is there. */
static struct ruling
judge_wanted(const struct level *above, const struct level *level)
{
	struct node node = level->node;

	node.st = (struct stat){ .st_mode = level->repair->wanted->mode };
	node.fd = -1;
	return judge_node(level->restoring->judge, &above->ruling, &node);
}

static int
remove_node(const struct node *node)
{
	return !is_there(node) ? 0
			       : unlinkat(node->parent->fd, node->name,
				     is_folder(node) ? AT_REMOVEDIR : 0);
}

static int
make_folder(struct level *level)
{
	const struct destination to = destination_of(level);
	const struct version *wanted = level->repair->wanted;

	if (remove_node(&level->node) == -1 || put_folder(&to, wanted) == -1)
		return -1;
	if (version_has(wanted, MARK_DENIED | MARK_SECRET) &&
	    !to.granted_by_name) {
		level->ruling.access = ACCESS_DENY;
		level->ruling.reason = BY_RECORD;
		level->ruling.denial = NULL;
	}
	return node_reopen(&level->node);
}

/* A folder that the session added stays if something in it has been kept. */
static int
finish_repair(const struct level *level)
{
	const struct version *wanted = level->repair->wanted;
	const struct destination to = destination_of(level);
	const struct node *node = &level->node;

	if (wanted == NULL)
		return remove_node(node) == -1 && errno != ENOTEMPTY &&
			errno != EEXIST
		    ? -1
		    : 0;
	if (version_is_folder(wanted))
		return put_folder_mode(node, wanted);
	return is_folder(node) && remove_node(node) == -1
	    ? -1
	    : put_file(&to, wanted);
}

static void
begin_repair(const struct level *above, struct level *level)
{
	struct restoring *restoring = level->restoring;
	const char *why = NULL;

	level->repair = &restoring->undo->repairs[restoring->next];
	go_to(restoring, restoring->next + 1);

	const struct version *wanted = level->repair->wanted;

	if (wanted != NULL &&
	    !(version_is_folder(wanted) && is_folder(&level->node)))
		level->ruling = judge_wanted(above, level);
	if (!is_as_saved(level))
		why = "it has changed just now";
	else if (version_is_folder(wanted) && !is_folder(&level->node) &&
	    make_folder(level) == -1)
		why = strerror(errno);
	if (why == NULL)
		return;
	fail(restoring, level->node.path, why);
	level->repair = NULL;
}

static void visit(const struct level *above, const char *name);

static void
visit_children(const struct level *level)
{
	struct restoring *restoring = level->restoring;

	while (is_due_below(level)) {
		const char *rest =
		    path_within(restoring->path, level->node.path);
		AUTO_FREE char *name = xstrndup(rest, strcspn(rest, "/"));

		if (is_folder(&level->node) && !equal(name, "..")) {
			visit(level, name);
			continue;
		}
		fail(restoring, restoring->path, "its folder is gone");
		go_to(restoring, restoring->next + 1);
	}
}

/* A session may have closed a folder, even to its owner. */
static mode_t
open_up(const struct level *level)
{
	const struct node *node = &level->node;

	if (!is_folder(node) || level->ruling.grant == NULL)
		return 0;
	if (owned_by_runner(node) && rpc_open_up(node) == -1)
		warning_errno("%s", node->path);
	return folder_open_up(node, S_IRWXU);
}

static void
visit(const struct level *above, const char *name)
{
	struct restoring *restoring = above->restoring;
	struct level level = { .restoring = restoring };
	struct node *node = &level.node;

	if (node_open(node, above->node.path != NULL ? &above->node : NULL,
		name) == -1)
		node->st = (struct stat){ 0 };
	level.ruling = judge_node(restoring->judge, &above->ruling, node);
	if (equal(node->path, restoring->path))
		begin_repair(above, &level);

	const mode_t closed = open_up(&level);

	visit_children(&level);
	if (closed != 0 &&
	    (level.repair == NULL ||
		!version_is_folder(level.repair->wanted)) &&
	    handle_chmod(node->fd, closed & ALLPERMS) == -1)
		fail(restoring, node->path, strerror(errno));
	if (level.repair != NULL && finish_repair(&level) == -1)
		fail(restoring, node->path, strerror(errno));
	node_close(node);
}

size_t
undo_restore(const struct undo *undo, const struct judge *judge)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *draft = format(UNDO_DRAFT "%s", token);
	struct restoring restoring = { .undo = undo,
		.draft = draft,
		.judge = judge,
		.progress_ms = now_ms() };

	go_to(&restoring, 0);
	while (restoring.path != NULL)
		visit(&(struct level){ .restoring = &restoring }, "/");
	ownership_end();
	progress_end();
	return restoring.failures;
}
