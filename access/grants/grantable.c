#include "access/grants/grantable.h"
#include "access/grants/ancestors.h"
#include "access/walk/walk.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

#define DATA_VOLUME "/System/Volumes/Data"

/* `spared' is a sealed folder that the path may hold, or "". */
static void
refuse_sealed(const char *path, const char *spared)
{
	static const char *const sealed[] = { ".ssh", ".gnupg",
		".config/claude-safe", ".local/state/claude-safe",
		".local/share/claude-safe", "Library/Keychains" };
	AUTO_FREE char *named = path_join(you()->home, ".claude");
	AUTO_FREE char *claude = path_resolve(named);

	if (path_within(you()->home, path) ||
	    (find_runner() != NULL && path_within(runner()->home, path)))
		die("%s holds a whole home; grant a project inside yours instead",
		    path);
	/* realpath(3) does not see through firmlinks. */
	if (paths_overlap(path, DATA_VOLUME))
		die("%s is a second way to your files; name them without " DATA_VOLUME,
		    path);
	if (equal(path, claude))
		die("%s holds your Claude login and transcripts, and cannot be granted",
		    path);
	for (size_t i = 0; i < COUNT(sealed); i++) {
		AUTO_FREE char *name = path_join(you()->home, sealed[i]);
		AUTO_FREE char *real = path_resolve(name);

		if (path_within(path, real) ||
		    (path_within(real, path) && !equal(real, spared)))
			die("%s cannot be granted: sessions are kept out of %s",
			    path, real);
	}
}

void
refuse_personal(const char *path)
{
	refuse_sealed(path, "");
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
		die("%s is on a filesystem (%s) without " USABLE_ACLS
		    "; move it, or use claude-safe --no-account",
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

static void
refuse_blocked(const char *path)
{
	AUTO_FREE char *blocker = ancestors_blocker(path);

	if (blocker == NULL)
		return;

	AUTO_FREE char *quoted = shell_quote(blocker);

	die("%s cannot pass through %s, which is not yours; its owner can run: " LET_THROUGH,
	    runner()->name, blocker, runner()->name, quoted);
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
	refuse_blocked(path);
}

/* The session has its own of these, or must have none. */
static void
refuse_system(const char *path)
{
	if (words_match(
		WORDS("/dev", "/etc", "/proc", "/proc/*", "/run", "/run/user",
		    "/run/user/*", "/sys", "/sys/*", "/tmp", "/var", "/var/tmp",
		    "/private", "/private/etc", "/private/tmp", "/private/var",
		    "/private/var/folders", "/private/var/run",
		    "/private/var/tmp"),
		path))
		die("%s belongs to the system, and cannot be allowed", path);
}

/* A walk begins to judge at a grant, so the folders above are judged here. */
static void
refuse_denied(const char *path, bool folder, const struct record *record,
    const struct policy *policy)
{
	const struct grant *grant = record_grant(record, path);
	const struct denial *denial = denial_at(&record->denials, path);
	const struct rule *rule = policy_match(policy, RULE_DENY, path, folder);
	const bool by_name = grant != NULL && grant->kind != GRANT_TOOL;
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *quoted = shell_quote(path);

	if (denial != NULL && denial->named)
		die("%s is restricted; to lift that, run: claude-safe-grant-access %s",
		    path, quoted);
	if (rule != NULL && !by_name)
		die("%s is denied by the rule %s (%s:%u), which allowing it does not lift",
		    path, rule->text, rule->file, rule->line);
	if (!by_name && !equal(path, "/"))
		refuse_denied(parent, true, record, policy);
}

/*
 * Our own folder may lie directly in a loan, where it is denied and pinned.
 * Deeper down, a folder above it could be renamed.
 */
void
session_grant_check(const char *path, enum grant_kind kind, bool account)
{
	AUTO_FREE char *configs = path_parent(you()->config);
	AUTO_RECORD struct record record = NO_RECORD;
	struct policy *policy = policy_load(NULL);
	struct stat st;

	refuse_sealed(path, equal(path, configs) ? you()->config : "");
	refuse_system(path);
	if (lstat(path, &st) == -1)
		die_errno("%s", path);
	if (!S_ISDIR(st.st_mode) && !S_ISREG(st.st_mode))
		die("%s is neither a folder nor a regular file", path);
	record_load(&record);
	refuse_denied(path, S_ISDIR(st.st_mode), &record, policy);
	if (account) {
		rights_between(you()->uid, runner()->uid, runner()->gid);
		/* What everyone may read needs no entry. */
		if (kind == GRANT_WRITE || (st.st_mode & S_IROTH) == 0)
			walk_to(path, refuse_unfit, policy);
		refuse_blocked(path);
	}
	policy_free(policy);
}
