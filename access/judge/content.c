/* The files that are denied for what they hold, whatever their name. */
#include "access/judge/judge.h"
#include "access/judge/package_settings.h"
#include "access/judge/private_key.h"
#include "base/path.h"
#include "git/index.h"

static bool
is_in_package(const struct node *node, const struct grant *grant)
{
	static const char *const folders[] = { ".git", "node_modules",
		"site-packages", "dist-packages", "vendor", "gems", "Pods",
		"_deps", ".terraform", ".yarn", NULL };

	for (const struct node *above = node->parent;
	     above != NULL && path_below(above->path, grant->path);
	     above = above->parent)
		if (words_have(folders, above->name))
			return true;
	return grant->kind == GRANT_TOOL;
}

bool
is_named_as_test(const struct node *node, const struct grant *grant)
{
	AUTO_FREE char *path = path_fold(path_within(node->path, grant->path));
	AUTO_STRINGS struct strings words = { 0 };

	strings_split(&words, path, "/._- ");
	for (size_t i = 0; i < words.count; i++)
		if (words_have(WORDS("test", "tests", "testdata", "testing",
				   "conftest", "spec", "specs", "fixture",
				   "fixtures", "example", "examples", "sample",
				   "samples", "mock", "mocks"),
			words.items[i]))
			return true;
	return false;
}

/*
 * git shows what was committed anyway. A session can write git's index, though,
 * and can move a folder into a package. So a key that has once been denied is
 * excused only if git has its very content.
 */
static bool
is_secret_key(const struct node *node, const struct grant *grant,
    const struct rights *rights, bool briefly)
{
	const bool private = rights != NULL
	    ? rights_private(rights)
	    : (node->st.st_mode & (S_IRWXG | S_IRWXO)) == 0;
	const bool was_denied = rights != NULL && rights_of_secret(rights);

	if (!private && !was_denied &&
	    ((briefly && !is_named_as_test(node, grant)) ||
		is_in_package(node, grant)))
		return false;

	const enum key_place place = key_in_file(node);

	if (place == KEY_ABSENT || private)
		return place != KEY_ABSENT;
	if (place == KEY_QUOTED && is_named_as_test(node, grant) && !was_denied)
		return false;

	const enum tracking tracking = git_tracking(node);

	if (tracking == UNTRACKED)
		return true;
	if (!was_denied && (place == KEY_QUOTED || tracking == TRACKED_AS_IS))
		return false;
	return !git_has_content(node);
}

/* What the session has just checked out is no news to it. */
static bool
holds_token(const struct node *node, const struct grant *grant)
{
	AUTO_FREE char *text = is_package_settings(node->name)
	    ? node_text(node, PACKAGE_SETTINGS_MAX)
	    : NULL;

	if (text == NULL || !has_token(text))
		return false;
	return !owned_by_runner(node) ||
	    (!is_in_package(node, grant) &&
		git_tracking(node) != TRACKED_AS_IS);
}

void
judge_content(struct ruling *ruling, const struct node *node,
    const struct rights *rights, bool briefly)
{
	const struct grant *grant = ruling->grant;
	enum reason reason;

	if (ruling->access < ACCESS_READ || !S_ISREG(node->st.st_mode) ||
	    equal(grant->path, node->path))
		return;
	if (holds_token(node, grant))
		reason = BY_TOKEN;
	else if (owned_by_you(node) &&
	    is_secret_key(node, grant, rights, briefly))
		reason = BY_KEY;
	else
		return;
	*ruling = (struct ruling){
		.access = ACCESS_DENY, .reason = reason, .grant = grant
	};
}

/*
 * A recorded denial lapses at a launch unless its cause is a rule in force. The
 * two causes in brackets are no rules, so such files are judged anew each time.
 */
const char *
denial_cause(const struct ruling *ruling)
{
	if (ruling->denial != NULL)
		return ruling->denial->rule;
	if (ruling->rule != NULL)
		return ruling->rule->text;
	return ruling->reason == BY_KEY ? "(private key)" : "(token)";
}
