#include "access/gates.h"
#include "access/grant.h"
#include "access/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

void
refuse_personal(const char *path)
{
	static const char *const sealed[] = { ".ssh", ".gnupg",
		".config/claude-safe", ".local/state/claude-safe",
		".local/share/claude-safe" };
	AUTO_FREE char *named = path_join(you()->home, ".claude");
	AUTO_FREE char *claude = path_resolve(named);

	if (path_within(you()->home, path) ||
	    (find_runner() != NULL && path_within(runner()->home, path)))
		die("%s holds a whole home; grant a project inside yours instead",
		    path);
	if (equal(path, claude))
		die("%s holds your Claude login and transcripts, and cannot be granted",
		    path);
	for (size_t i = 0; i < COUNT(sealed); i++) {
		AUTO_FREE char *name = path_join(you()->home, sealed[i]);
		AUTO_FREE char *real = path_resolve(name);

		if (path_within(path, real) || path_within(real, path))
			die("%s cannot be granted: sessions are kept out of %s",
			    path, real);
	}
}

static void
refuse_unfit(struct node *node, void *context)
{
	const struct policy *policy = context;

	if (!is_folder(node) && !S_ISREG(node->st.st_mode))
		die("%s is neither a folder nor a regular file", node->path);
	if (!owned_by_you(node) && !owned_by_runner(node))
		die("%s is not yours; only its owner can grant it", node->path);
	if (!rights_supported(node->fd))
		die("%s is on a filesystem (%s) without POSIX ACLs; move it, or use claude-safe --no-account",
		    node->path, handle_filesystem(node->fd));
	for (const struct node *at = node; at->parent != NULL;
	     at = at->parent) {
		const struct rule *rule =
		    policy_match(policy, RULE_DENY, at->path, is_folder(at));

		if (rule != NULL && rule->origin == FROM_SYSTEM)
			die("%s is denied by the system's rule %s (%s:%u)",
			    at->path, rule->text, rule->file, rule->line);
	}
}

void
grant_check(const char *path)
{
	struct policy *policy = policy_load(NULL);

	rights_between(you()->uid, runner()->uid, runner()->gid);
	refuse_personal(path);
	if (!walk_to(path, refuse_unfit, policy))
		die("%s is gone", path);
	policy_free(policy);

	AUTO_FREE char *blocker = gates_blocker(path);

	if (blocker != NULL)
		die("%s cannot pass through %s, which is not yours; its owner can run: setfacl -m u:%s:x %s",
		    runner()->name, blocker, runner()->name, blocker);
}
