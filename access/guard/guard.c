#include <errno.h>
#include <string.h>

#include "access/guard/answers.h"
#include "access/guard/content.h"
#include "access/guard/evidence.h"
#include "access/guard/guard.h"
#include "access/guard/hold.h"
#include "base/say.h"
#include "git/index.h"
#include "git/leads.h"
#include "git/parts.h"
#include "policy/open_trees.h"

static bool
is_guarded_itself(const struct input *input)
{
	const struct node *node = input->node;

	if (input->parent == GUARD_FOLDER && git_is_sample(node))
		return false;
	return input->parent >= GUARD_FOLDER || git_part(node) != GIT_NOTHING ||
	    judge_rule(input->judge, RULE_GUARD, node) != NULL;
}

bool
guard_covers(const struct guards *guards, const struct input *input)
{
	const struct node *node = input->node;
	const enum lead least = S_ISLNK(node->st.st_mode) ? LEAD_WAY
	    : is_folder(node)				  ? LEAD_END
							  : LEAD_FILE;

	/* A held file stays so when its project is moved, or revoked. */
	if (input->ruling->grant == NULL && input->rights != NULL &&
	    owned_by_runner(node) && rights_held(input->rights))
		return true;
	return is_guarded_itself(input) ||
	    table_get(&guards->led_to, node->path) >= least;
}

/*
 * No checkout replaces the project's own config and hooks. With no account,
 * nothing but a pin keeps a session from writing a file.
 */
static bool
is_pinned(struct guards *guards, const struct input *input)
{
	const struct node *node = input->node;
	const bool own = git_is_own(node, input->project);

	if (!input->judge->accountless)
		return own && owned_by_you(node) && owned_by_you(node->parent);
	return (own || !is_folder(node)) && !is_local_settings(node) &&
	    (!guards->in_session || was_pinned(guards, node));
}

enum guard
guard_keeping(struct guards *guards, const struct input *input)
{
	if (!guard_covers(guards, input))
		return GUARD_NONE;

	const enum git_part part = git_part(input->node);

	if (input->parent == GUARD_PINNED)
		return GUARD_PINNED;
	if (is_pinned(guards, input))
		return part == GIT_FOLDER ? GUARD_FIXED : GUARD_PINNED;
	/* A .git needs no guard itself, since its config and hooks have one. */
	if (input->parent != GUARD_FOLDER &&
	    (part == GIT_FOLDER || part == GIT_POINTER))
		return GUARD_NONE;
	return is_folder(input->node) ? GUARD_FOLDER : GUARD_ACCEPTED;
}

/*
 * Whether a link is guarded only because the path to a guarded file goes
 * through it. The folder that it points to is then not guarded.
 */
static bool
only_on_the_way(const struct guards *guards, const struct input *input)
{
	return table_get(&guards->led_to, input->node->path) == LEAD_WAY &&
	    !is_guarded_itself(input);
}

static void
accept_file(struct guards *guards, const struct input *input,
    const struct content *content, struct leads *leads)
{
	const struct node *node = input->node;

	if (accepted_add(input->project, node->path, content) == -1)
		warning_errno("cannot store your version of %s", node->path);
	if (git_part(node) == GIT_CONFIG)
		git_config_leads(
		    node->parent->path, content_text(content), leads);
	if (S_ISLNK(node->st.st_mode) && !only_on_the_way(guards, input))
		strings_add(&leads->paths, node->path);
}

static enum access
access_to_copy(const struct input *input)
{
	const enum access access = input->ruling->access;

	if (input->judge->accountless)
		return ACCESS_NONE;
	return access > ACCESS_READ ? ACCESS_READ : access;
}

/* If the copy cannot be made, the file is held rather than left open. */
static enum guard
copy(struct guards *guards, const struct input *input,
    const struct examined *found)
{
	const struct node *node = input->node;

	if (content_write(node->parent, node->name, &found->content,
		access_to_copy(input), node) == -1 &&
	    errno != ENOENT)
		return hold(guards, input, found, HELD_FILE);
	held_drop(node->path, false);
	guards_set(guards, &guards->copied, node->path, owned_by_runner(node));
	return GUARD_REPLACED;
}

/*
 * Once no session uses it, your own version comes back: see answers.h. Not so
 * if git tracks it, since your next commit would then revert the change unseen.
 */
static enum guard
part_from_answers(struct guards *guards, const struct input *input,
    const struct examined *found)
{
	const struct node *node = input->node;

	if (!input->alone)
		return input->judge->accountless
		    ? GUARD_WAITING
		    : hold(guards, input, found, HELD_ANSWERS);
	if (git_tracking(node) != UNTRACKED ||
	    answers_keep(input->project, node->path, &found->content) == -1 ||
	    put_back(node->parent, node->path, input->project,
		access_to_copy(input)) == -1)
		return hold(guards, input, found, HELD_FILE);
	held_drop(node->path, false);
	return GUARD_REPLACED;
}

static enum guard
judge_file(struct guards *guards, const struct input *input, enum guard keeping,
    struct leads *leads)
{
	const struct node *node = input->node;
	AUTO_EXAMINED struct examined found = examine(guards, input);
	const enum judgement judgement = judge_evidence(&found.evidence);

	if (judgement == JUDGED_TO_COPY)
		return copy(guards, input, &found);
	if (judgement == JUDGED_HELD)
		return is_local_settings(node) &&
			only_answers_differ(
			    input->project, node->path, &found.content)
		    ? part_from_answers(guards, input, &found)
		    : hold(guards, input, &found, HELD_FILE);
	if (found.held.kind != HELD_NOT)
		held_drop(node->path, false);
	if (judgement == JUDGED_TOO_SOON)
		return GUARD_WAITING;
	accept_file(guards, input, &found.content, leads);
	remember(guards, input, keeping, found.is_your_edit);
	return keeping;
}

enum guard
guard_node(
    struct guards *guards, const struct input *input, struct leads *leads)
{
	const struct node *node = input->node;
	const enum guard guard = guard_keeping(guards, input);
	const bool pointer =
	    git_part(node) == GIT_POINTER && input->parent < GUARD_FOLDER;

	if (pointer && node_is(node, ".git"))
		git_checkout_leads(node->parent->path, input->project, leads);
	if (guard != GUARD_NONE && !pointer && !is_folder(node))
		return judge_file(guards, input, guard, leads);
	remember(guards, input, guard, false);
	return guard;
}

void
guards_begin(struct guards *guards, const char *tree)
{
	AUTO_LEADS struct leads leads = { 0 };
	AUTO_STRINGS struct strings fresh = { 0 };

	guards->clean_start = !trees_open(tree, OPEN_TO_ANY, NULL);
	/*
	 * Find out first where git's config leads. Otherwise the first walk
	 * would open your hooks to the runner, and only the next would close
	 * them.
	 */
	git_checkout_leads(tree, tree, &leads);
	leads_enter(&guards->led_to, &leads, tree, &fresh);
}

/* You may remove a file, but a session may not remove a deny list. */
static int
note_missing(const struct guards *guards, const struct judge *judge, char *tree,
    char *path)
{
	AUTO_HELD struct held held = held_get(path, false);

	if (held.kind != HELD_NOT)
		return 0;
	if (guards->clean_start)
		accepted_clear_current(tree, path);
	else if (judge_obeys(judge, path))
		return held_put(&(struct held){
		    .kind = HELD_REMOVAL, .path = path, .project = tree });
	return 0;
}

static bool
is_missing(const char *path)
{
	struct stat st;

	return lstat(path, &st) == -1 ? errno != EACCES : S_ISDIR(st.st_mode);
}

bool
guards_finish(
    struct guards *guards, const struct judge *judge, const char *tree)
{
	AUTO_STRINGS struct strings paths = { 0 };
	AUTO_FREE char *project = xstrdup(tree);

	held_drop_gone(tree);
	accepted_paths(tree, &paths);
	for (size_t i = 0; i < paths.count; i++)
		if (is_missing(paths.items[i]) &&
		    note_missing(guards, judge, project, paths.items[i]) == -1)
			guards_fail(guards,
			    format("cannot record that %s is gone: %s",
				paths.items[i], strerror(errno)));
	guards->clean_start = false;
	return guards->failure == NULL;
}
