#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "access/commands/review.h"
#include "access/guard/content.h"
#include "access/guard/hold.h"
#include "access/reconcile/tree.h"
#include "access/walk/walk.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/state.h"
#include "base/user.h"
#include "git/changes.h"
#include "git/folder.h"

#define REJECTED "rejected"

static const char changed[] = "it has changed since it was shown";

/* An accept or a reject, done in the file's folder with the tree locked. */
struct errand {
	const struct proposal *proposal;
	bool accepting;
	enum access access; /* the runner's, to the file that is written */
	const char *failure;
};

static struct content
content_of(enum content_kind kind, char *text)
{
	return text != NULL ? (struct content){ .kind = kind,
		.data = text,
		.length = strlen(text) }
			    : (struct content){ 0 };
}

static int
lock_project(struct judge *judge, const struct held *held)
{
	judge->accountless = find_runner() == NULL;
	judge_open(judge, NULL);
	return tree_lock(judge, held->project);
}

static struct content
read_held(const struct node *node, const struct held *held)
{
	struct content content = content_read(node, NULL);

	content_take_mode(&content, held->mode);
	return content;
}

static void
read_proposed(struct node *node, void *context)
{
	struct proposal *proposal = context;

	proposal->after = read_held(node, proposal->held);
	if (proposal->before.kind != CONTENT_NONE)
		proposal->after.audience &= proposal->before.audience;
	if (proposal->held->denied)
		proposal->after.audience = 0;
}

static void
read_config(struct proposal *proposal)
{
	const struct held *held = proposal->held;

	proposal->before =
	    content_of(CONTENT_FILE, git_read(held->project, "config"));
	if (proposal->before.kind != CONTENT_NONE)
		proposal->after = content_of(CONTENT_FILE,
		    git_changes_apply(proposal->before.data, held->detail));
}

/*
 * Reading a closed file changes its mode for a moment. The tree's lock keeps a
 * monitor from seeing that.
 */
static void
read_file_held(struct proposal *proposal)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_CLOSE int lock = lock_project(&judge, proposal->held);

	walk_to(proposal->held->path, read_proposed, proposal);
}

struct proposal
proposal_read(const struct held *held)
{
	struct proposal proposal = { .held = held };

	if (held->kind == HELD_CONFIG)
		read_config(&proposal);
	else
		proposal.before = accepted_current(held->project, held->path);
	if (held->kind == HELD_FILE)
		read_file_held(&proposal);
	if (held->kind == HELD_LINK)
		proposal.after =
		    content_of(CONTENT_LINK, json_bytes_value(held->detail));
	if (proposal.after.kind == CONTENT_NONE && held->kind != HELD_REMOVAL)
		proposal.obstacle =
		    "it cannot be read, or is larger than 16 MiB; move or remove it yourself";
	return proposal;
}

void
proposal_free(struct proposal *proposal)
{
	content_free(&proposal->before);
	content_free(&proposal->after);
}

/* The content is stored first, so that a monitor never finds it unknown. */
static int
write_accepted(const struct errand *errand, const struct node *folder,
    const struct node *old)
{
	const struct held *held = errand->proposal->held;
	const struct content *content = &errand->proposal->after;

	if (held->kind == HELD_REMOVAL) {
		accepted_clear_current(held->project, held->path);
		return 0;
	}
	if (accepted_add(held->project, held->path, content) == -1)
		return -1;
	return content_write(
	    folder, path_name(held->path), content, errand->access, old);
}

static bool
is_as_shown(const struct proposal *proposal, const struct node *node)
{
	if (proposal->held->kind != HELD_FILE)
		return node == NULL;

	AUTO_CONTENT struct content now = node != NULL
	    ? read_held(node, proposal->held)
	    : (struct content){ 0 };

	return content_same(&now, &proposal->after);
}

static void
act_in(struct node *folder, void *context)
{
	struct errand *errand = context;
	const struct held *held = errand->proposal->held;
	AUTO_NODE struct node node = NO_NODE;
	const struct node *old =
	    node_open(&node, folder, path_name(held->path)) == 0 ? &node : NULL;

	errand->failure = changed;
	if (!is_as_shown(errand->proposal, old))
		return;

	/*
	 * A hard link to the old file needs the mode that closing took away.
	 * On macOS a closed file has no handle, and its name is about to go.
	 */
	AUTO_CLOSE int linked =
	    old != NULL && held->mode != 0 && old->st.st_nlink > 1
	    ? content_open(old, NULL)
	    : -1;

	if ((errand->accepting ? write_accepted(errand, folder, old)
			       : put_back(folder, held->path, held->project,
				     errand->access)) == -1) {
		errand->failure = errno == ENOENT ? changed : strerror(errno);
		return;
	}
	errand->failure = NULL;
	if (linked != -1 && fchmod(linked, held->mode) == -1)
		errand->failure = strerror(errno);
}

static const char *
act(const struct proposal *proposal, bool accepting)
{
	const struct held *held = proposal->held;
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_FREE char *folder = path_parent(held->path);
	struct errand errand = { proposal, accepting, ACCESS_NONE,
		"its folder is gone or closed" };
	AUTO_CLOSE int lock = lock_project(&judge, held);

	if (project_at(&judge.record, held->path) != NULL)
		errand.access = held->denied ? ACCESS_DENY : ACCESS_READ;
	if (!walk_to(folder, act_in, &errand) && !accepting &&
	    proposal->before.kind == CONTENT_NONE && held->kind == HELD_LINK)
		errand.failure = NULL;
	if (errand.failure == NULL)
		held_drop(held->path, false);
	return errand.failure;
}

const char *
proposal_accept(const struct proposal *proposal)
{
	const struct held *held = proposal->held;

	if (proposal->obstacle != NULL)
		return proposal->obstacle;
	if (held->kind != HELD_CONFIG)
		return act(proposal, true);
	if (!git_changes_write(
		held->project, proposal->before.data, proposal->after.data))
		return "it is locked, or has changed since it was shown";
	held_drop(held->path, true);
	return NULL;
}

/*
 * Keeps rejected content, since it may be a file of yours that the session
 * moved. Returns the copy's path, or NULL with errno.
 */
static char *
save(const struct proposal *proposal)
{
	const struct content *content = &proposal->after;
	AUTO_CLOSE int folder = make_beneath(state_folder(), REJECTED, 0700);
	AUTO_FREE char *name = format("%016" PRIx64 "-%.200s",
	    hash_bytes(content->data, content->length),
	    path_name(proposal->held->path));

	if (folder == -1 ||
	    replace_file(folder, name, content->data, content->length, 0600) ==
		-1)
		return NULL;
	return format("%s/" REJECTED "/%s", you()->state, name);
}

const char *
proposal_reject(const struct proposal *proposal, char **saved_as)
{
	const struct held *held = proposal->held;

	if (held->kind == HELD_CONFIG) {
		held_drop(held->path, true);
		return NULL;
	}
	if (proposal->obstacle != NULL)
		return proposal->obstacle;
	if (held->kind == HELD_FILE && (*saved_as = save(proposal)) == NULL)
		return strerror(errno);
	return act(proposal, false);
}
