#include <string.h>
#include <unistd.h>

#include "access/guard/content.h"
#include "access/guard/evidence.h"
#include "base/path.h"
#include "git/parts.h"
#include "policy/open_trees.h"

/*
 * What guards->seen has for a file's identity: these bits, and above them a
 * hash of the name under which it was accepted, if that matters.
 */
enum {
	SEEN_UNGUARDED = 1, /* for links, which have no ACL to tell by */
	SEEN_IN_SUBFOLDER = 2,
	SEEN_AT_TOP = 4,
	SEEN_BITS = 7,
};

static int64_t
stamp(const char *text)
{
	return (int64_t)(hash_text(text) >> 4 << 3);
}

/* Whether the node lies at the top of the project, or in a dot folder there. */
static bool
is_at_top(const struct input *input)
{
	const char *rest = path_within(input->node->path, input->project);

	return rest == NULL || *rest == '.' || strchr(rest, '/') == NULL;
}

/*
 * Identifies the node's folder, since a session can move a folder away, with
 * its pins, and make another of the same name.
 */
static int64_t
place_of(const struct node *node)
{
	AUTO_FREE char *folder = node_identity(node->parent);

	return stamp(folder) | 1;
}

bool
was_pinned(struct guards *guards, const struct node *node)
{
	return guards_get(guards, &guards->pinned, node->path) ==
	    place_of(node);
}

/*
 * A file is normally accepted under one name only. One that you have just
 * written may be an editor's copy that is about to be renamed, so it is not
 * tied to its name.
 */
void
remember(struct guards *guards, const struct input *input, enum guard guard,
    bool is_your_edit)
{
	const struct node *node = input->node;
	const bool pinned = guard == GUARD_PINNED || guard == GUARD_FIXED;
	const bool accepted = pinned || guard == GUARD_ACCEPTED;

	if (input->judge->accountless && pinned)
		guards_set(guards, &guards->pinned, node->path, place_of(node));
	if (!accepted && (guard != GUARD_NONE || !S_ISLNK(node->st.st_mode)))
		return;

	AUTO_FREE char *identity = node_identity(node);
	const int64_t before = guards_get(guards, &guards->seen, identity);
	const bool any_name = before != 0 ? before <= SEEN_BITS : is_your_edit;
	const int64_t place =
	    is_at_top(input) ? SEEN_AT_TOP : SEEN_IN_SUBFOLDER;

	guards_set(guards, &guards->seen, identity,
	    accepted ? place | (any_name ? 0 : stamp(node->name))
		     : SEEN_UNGUARDED);
}

/*
 * Whether the ACL shows that the runner could never write the file. Either it
 * has the seal, or it came from outside the project and has no entry of ours.
 */
static bool
acl_has_kept_runner_out(const struct input *input)
{
	const struct rights *rights = input->rights;

	return rights != NULL &&
	    (rights_sealed(rights) ||
		(rights_entry(rights) == ACCESS_NONE &&
		    (rights_effective(rights) & W_OK) == 0 &&
		    input->ruling->grant != NULL &&
		    input->ruling->reason != BY_DATA));
}

/*
 * A "commondir" holds a relative path, which is known to be safe only in git's
 * record of a worktree.
 */
static bool
is_stray_commondir(const struct node *node)
{
	return git_part(node) == GIT_COMMON && !git_is_record(node->parent);
}

/*
 * A session can move a file that it cannot write, and so change its meaning. It
 * could rename prose that you accepted to a script, move a download's settings
 * to the top of the project, or move a worktree's record elsewhere.
 */
static bool
has_changed_meaning(const struct input *input, int64_t seen)
{
	const struct node *node = input->node;

	if (input->parent == GUARD_PINNED)
		return false;
	return (seen & SEEN_UNGUARDED) != 0 ||
	    ((seen & SEEN_IN_SUBFOLDER) != 0 && is_at_top(input)) ||
	    (seen > SEEN_BITS && (seen & ~SEEN_BITS) != stamp(node->name)) ||
	    is_stray_commondir(node);
}

static bool
is_untouchable(
    struct guards *guards, const struct input *input, const char *identity)
{
	const struct node *node = input->node;

	if (input->judge->accountless)
		return guards->in_session &&
		    (was_pinned(guards, node) || input->parent == GUARD_PINNED);

	const int64_t seen = guards_get(guards, &guards->seen, identity);

	/* No ACL has kept out a session that had no account. */
	if (has_changed_meaning(input, seen) ||
	    (!guards->in_session &&
		trees_open(input->project, OPEN_WITHOUT_ACCOUNT, NULL)))
		return false;
	if (S_ISLNK(node->st.st_mode))
		return guards->in_session;
	return (node->st.st_nlink == 1 || seen != 0) &&
	    acl_has_kept_runner_out(input);
}

static bool
is_known(const struct input *input, const struct content *content,
    const struct content *current)
{
	const struct node *node = input->node;

	if (is_stray_commondir(node))
		return false;
	/*
	 * Comparing a denied file with the accepted one would let a running
	 * session test its guesses at the secret.
	 */
	if (input->ruling->access == ACCESS_DENY && !input->alone &&
	    owned_by_runner(node))
		return false;
	/*
	 * An earlier deny list may have fewer rules, so only the current
	 * counts.
	 */
	if (judge_obeys(input->judge, node->path))
		return content_same(current, content);
	/*
	 * Claude's own sandbox makes empty files under guarded names. With no
	 * account, holding one would close it to the session as well.
	 */
	if (input->judge->accountless && !input->alone &&
	    content->kind == CONTENT_FILE && content->length == 0)
		return true;
	return accepted_has(input->project, node->path, content) ||
	    git_harmless(node, content_text(content), content_text(current),
		input->project);
}

/* If we have closed the file, its real mode comes from the held list. */
static void
read_file_and_mode(
    const struct input *input, struct examined *found, bool *has_writer)
{
	const struct node *node = input->node;
	struct content *content = &found->content;

	/*
	 * Reading a closed file takes a chmod, which the watch would report, so
	 * the monitor would look at the file again without end.
	 */
	if (input->alone || (node->st.st_mode & S_IRUSR) != 0)
		*content = content_read(node, has_writer);
	if (input->rights != NULL && rights_private(input->rights))
		content->audience = 0;
	found->former_mode = mode_before_closing(node);
	content_take_mode(content, found->former_mode);
}

mode_t
mode_before_closing(const struct node *node)
{
	if (!owned_by_you(node) || !S_ISREG(node->st.st_mode) ||
	    (node->st.st_mode & ACCESSPERMS) != 0)
		return 0;

	AUTO_FREE char *identity = node_identity(node);

	return held_mode_of(node->path, identity);
}

struct examined
examine(struct guards *guards, const struct input *input)
{
	const struct node *node = input->node;
	AUTO_FREE char *identity = node_identity(node);
	struct examined found = { .held = held_get(node->path, false) };
	struct evidence *is = &found.evidence;
	bool has_writer = false;

	read_file_and_mode(
	    input, &found, guards->clean_start ? NULL : &has_writer);
	is->clean_start = guards->clean_start;
	is->alone = input->alone;
	is->runners = owned_by_runner(node);
	is->listed = found.former_mode != 0 ||
	    (found.held.kind != HELD_NOT &&
		equal(found.held.identity, identity));
	if (judge_evidence(is) == JUDGED_ACCEPTED)
		return found;

	AUTO_CONTENT struct content current =
	    accepted_current(input->project, node->path);

	is->fixed = S_ISLNK(node->st.st_mode) ||
	    (!is->runners && !is->listed && input->rights != NULL &&
		rights_sealed(input->rights));
	is->untouchable = is_untouchable(guards, input, identity);
	is->known = is_known(input, &found.content, &current);
	/* With no account, a session could write the copy too. */
	is->at_rest = !has_writer && !node_is_young(node) &&
	    (!input->judge->accountless || is->listed);
	found.is_your_edit = guards->in_session && is->untouchable &&
	    (found.content.length == 0 ||
		!content_same(&current, &found.content));
	if (current.kind != CONTENT_NONE &&
	    judge_evidence(is) != JUDGED_ACCEPTED)
		found.content.audience &= current.audience;
	return found;
}

void
examined_free(struct examined *found)
{
	content_free(&found->content);
	held_free(&found->held);
}
