#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "access/guard/content.h"
#include "access/guard/hold.h"
#include "access/ownership/draft.h"
#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"

/*
 * A window is the moment in which a new guarded file is open to you, before it
 * is held. A rebase may make many. Nothing has a reason to reopen a held file,
 * so that counts as REOPENING windows.
 */
#define WINDOWS_A_MINUTE 1000
#define REOPENING 50
#define MINUTE_MS 60000

static void
count_window(struct guards *guards, const char *path, bool again)
{
	pthread_mutex_lock(&guards->mutex);
	if (guards->minute != now_ms() / MINUTE_MS)
		table_free(&guards->windows);
	guards->minute = now_ms() / MINUTE_MS;

	const int64_t count =
	    table_get(&guards->windows, path) + (again ? REOPENING : 1);

	table_set(&guards->windows, path, count);
	pthread_mutex_unlock(&guards->mutex);
	if (count > WINDOWS_A_MINUTE)
		guards_fail(guards,
		    format("it kept opening %s to your programs", path));
}

static bool
is_closed(const struct input *input)
{
	const struct node *node = input->node;

	if (!owned_by_runner(node))
		return (node->st.st_mode & ACCESSPERMS) == 0;
	return input->rights == NULL || rights_held(input->rights);
}

static int
remove_name(const struct node *folder, const char *name)
{
	if (unlinkat(folder->fd, name, 0) == 0 || errno == ENOENT)
		return 0;
	/* The session may have taken write access to the folder away. */
	if ((errno != EACCES && errno != EPERM) || rpc_open_up(folder) == -1)
		return -1;
	return unlinkat(folder->fd, name, 0);
}

/* On macOS a session can lock a link of its own, or deny its removal. */
static int
remove_node(const struct node *node)
{
	if (remove_name(node->parent, node->name) == 0)
		return 0;
	if (owned_by_runner(node))
		(void)rpc_reach(node);
	return remove_name(node->parent, node->name);
}

/*
 * A file of yours may be given to the runner only if the runner can read it
 * already, and it has no second name.
 */
static bool
may_be_given(const struct input *input)
{
	return input->rights != NULL && input->ruling->access == ACCESS_WRITE &&
	    input->node->st.st_nlink == 1 &&
	    (rights_effective(input->rights) & R_OK) != 0;
}

/*
 * Closes a file that stays yours. The held list is written before the chmod,
 * since nothing else remembers the mode.
 */
static int
close_by_mode(const struct input *input, struct held *held)
{
	const struct wish denied = { .self = ACCESS_DENY };
	struct node *node = input->node;

	if (input->rights != NULL &&
	    (rights_apply(input->rights, denied, &(struct originals){ 0 }) ==
		    RIGHTS_FAILED ||
		fstat(node->fd, &node->st) == -1))
		return -1;
	held->mode = node->st.st_mode & ACCESSPERMS;
	return held_put(held) == -1 || rights_shut(node->fd) == -1
	    ? -1
	    : node_chmod(node, 0);
}

/* You can change nothing about another's file, so a copy is held instead. */
static int
replace_foreign(const struct node *node, const struct content *content)
{
	const struct wish denied = { .self = ACCESS_DENY };
	AUTO_DRAFT struct draft draft = NO_DRAFT;

	if (content->kind == CONTENT_NONE ||
	    draft_file(&draft, node->parent, S_IRUSR | S_IWUSR, denied) == -1 ||
	    write_all(draft.fd, content->data, content->length) == -1)
		return -1;
	return draft_place(&draft, node->name, &node->st);
}

static int
close_file(const struct input *input, struct held *held)
{
	struct node *node = input->node;

	if (owned_by_you(node) && may_be_given(input) &&
	    ownership_give(node) == 0 && fstat(node->fd, &node->st) == -1)
		return -1;
	if (owned_by_runner(node))
		return rpc_ask(MSG_WITHHOLD, node);
	return is_closed(input) ? rights_shut(node->fd)
				: close_by_mode(input, held);
}

static int
take_out(
    const struct node *node, const struct content *content, struct held *held)
{
	json_auto_t *target =
	    content->kind == CONTENT_LINK ? json_bytes(content->data) : NULL;

	held->kind = HELD_LINK;
	held->detail = target;
	if (remove_node(node) == -1)
		return -1;
	return target != NULL ? held_put(held) : 0;
}

static int64_t
change_stamp(const struct stat *st)
{
	return (int64_t)st->st_ctim.tv_sec * 1000000000 + st->st_ctim.tv_nsec;
}

enum guard
hold(struct guards *guards, const struct input *input,
    const struct examined *found, enum held_kind kind)
{
	const struct node *node = input->node;
	const bool listed = found->evidence.listed;
	const bool in_place = S_ISREG(node->st.st_mode) &&
	    (owned_by_you(node) || owned_by_runner(node));
	AUTO_FREE char *identity = node_identity(node);
	AUTO_FREE char *project = xstrdup(input->project);
	struct held held = { .kind = kind,
		.path = node->path,
		.project = project,
		.identity = identity,
		.mode = found->former_mode,
		.denied = input->ruling->access == ACCESS_DENY };
	int result;

	if (!is_closed(input) && !input->alone)
		count_window(guards, node->path, listed);
	if (!S_ISREG(node->st.st_mode))
		result = take_out(node, &found->content, &held);
	else if (!in_place)
		result = replace_foreign(node, &found->content);
	else if ((result = close_file(input, &held)) == 0 &&
	    (found->held.kind != kind ||
		!equal(found->held.identity, identity)))
		result = held_put(&held);
	if (result == -1 && errno != ENOENT)
		guards_fail(guards,
		    format(
			"%s cannot be held (%s); remove it before your tools run it",
			node->path, strerror(errno)));
	if (!in_place)
		return result == 0 ? GUARD_REPLACED : GUARD_HELD;
	guards_set(guards, &guards->held, node->path, change_stamp(&node->st));
	return GUARD_HELD;
}

int
hold_read_only(struct guards *guards, const struct node *node,
    const struct rights *rights, bool again)
{
	guards_set(guards, &guards->held, node->path, change_stamp(&node->st));
	if (rights_read_only(rights))
		return 0;
	count_window(guards, node->path, again);
	return rpc_ask(MSG_READ_ONLY, node);
}

void
held_changes(struct guards *guards, struct strings *paths)
{
	const char *path;
	json_t *stamp;
	void *next;
	struct stat st;

	json_object_foreach_safe(guards->held.map, next, path, stamp) {
		if (lstat(path, &st) == 0 &&
		    change_stamp(&st) == json_integer_value(stamp))
			continue;
		strings_add(paths, path);
		json_object_del(guards->held.map, path);
	}
}

int
put_back(const struct node *folder, const char *path, const char *project,
    enum access access)
{
	AUTO_CONTENT struct content yours = accepted_current(project, path);

	return yours.kind == CONTENT_NONE
	    ? remove_name(folder, path_name(path))
	    : content_write(folder, path_name(path), &yours, access, NULL);
}
