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

/* git shows what was committed anyway, and source code may quote a test key. */
static bool
is_fixture(const struct node *node, enum key_place place)
{
	const enum tracking tracking = git_tracking(node);

	return tracking == TRACKED_AS_IS ||
	    (tracking == TRACKED && place == KEY_QUOTED);
}

/*
 * A session can move a folder into a package, and can write git's index. So
 * neither is an excuse for a key that has once been denied.
 */
static bool
is_secret_key(const struct node *node, const struct grant *grant,
    const struct rights *rights, bool briefly)
{
	const bool closed = rights != NULL
	    ? rights_private(rights) ||
		(rights_entry(rights) == ACCESS_DENY && !rights_sealed(rights))
	    : (node->st.st_mode & (S_IRWXG | S_IRWXO)) == 0;

	if (!closed && (briefly || is_in_package(node, grant)))
		return false;

	const enum key_place place = key_in_file(node);

	return place != KEY_ABSENT && (closed || !is_fixture(node, place));
}

static bool
holds_token(const struct node *node)
{
	AUTO_FREE char *text = is_package_settings(node->name)
	    ? node_text(node, PACKAGE_SETTINGS_MAX)
	    : NULL;

	return text != NULL && has_token(text);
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
	if (holds_token(node))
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

/* No list has a rule of those names, so each launch looks at such files anew.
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
