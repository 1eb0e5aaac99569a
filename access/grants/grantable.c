#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/grants/ancestors.h"
#include "access/grants/grantable.h"
#include "access/grants/special.h"
#include "access/walk/walk.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

#define DATA_VOLUME "/System/Volumes/Data"

/*
 * No grant may lie in or hold a folder of keys, or one of ours. `spared' is one
 * such folder that the path may hold all the same, or "".
 */
static bool
check_unsealed(const char *path, const char *spared)
{
	static const char *const sealed[] = { ".ssh", ".gnupg",
		".config/claude-safe", ".local/state/claude-safe",
		".local/share/claude-safe", "Library/Keychains" };
	AUTO_FREE char *named = path_join(you()->home, ".claude");
	AUTO_FREE char *claude = path_resolve(named);

	if (path_within(you()->home, path) ||
	    (find_runner() != NULL && path_within(runner()->home, path)))
		return say_error(
		    "%s holds a whole home; grant a project inside yours instead",
		    path);
	/* realpath(3) does not see through firmlinks. */
	if (paths_overlap(path, DATA_VOLUME))
		return say_error(
		    "%s is a second way to your files; name them without " DATA_VOLUME,
		    path);
	if (equal(path, claude))
		return say_error(
		    "%s holds your Claude login and transcripts, and cannot be granted",
		    path);
	for (size_t i = 0; i < COUNT(sealed); i++) {
		AUTO_FREE char *name = path_join(you()->home, sealed[i]);
		AUTO_FREE char *real = path_resolve(name);

		if (path_within(path, real) ||
		    (path_within(real, path) && !equal(real, spared)))
			return say_error(
			    "%s cannot be granted: sessions are kept out of %s",
			    path, real);
	}
	return true;
}

bool
check_not_personal(const char *path)
{
	return check_unsealed(path, "");
}

static bool
check_node(const struct node *node)
{
	if (!is_folder(node) && !S_ISREG(node->st.st_mode))
		return say_error(
		    "%s is neither a folder nor a regular file", node->path);
	if (!owned_by_you(node) && !owned_by_runner(node))
		return say_error(
		    "%s is not yours; only its owner can grant it", node->path);
	if (!rights_supported(node->fd))
		return say_error(
		    "%s is on a filesystem (%s) without " USABLE_ACLS
		    "; move it, or use claude-safe --no-account",
		    node->path, handle_filesystem(node->fd));
	for (const struct node *at = node; at->parent != NULL;
	     at = at->parent) {
		const struct rule *rule = policy_match(
		    policy_kept(NULL), RULE_DENY, at->path, is_folder(at));

		if (rule != NULL && rule->origin == FROM_SYSTEM)
			return say_error(
			    "%s is denied by the system's rule %s (%s:%u)",
			    at->path, rule->text, rule->file, rule->line);
	}
	return true;
}

static void
visit_and_check(struct node *node, void *fit)
{
	*(bool *)fit = check_node(node);
}

static bool
check_fit(const char *path)
{
	bool fit = false;

	return walk_to(path, visit_and_check, &fit)
	    ? fit
	    : say_error("%s is gone", path);
}

static bool
check_reachable(const char *path)
{
	AUTO_FREE char *blocker = ancestors_blocker(path);

	if (blocker == NULL)
		return true;

	AUTO_FREE char *quoted = shell_quote(blocker);

	return say_error(
	    "%s cannot pass through %s, which is not yours; its owner can run: " LET_THROUGH,
	    runner()->name, blocker, runner()->name, quoted);
}

bool
grant_check(const char *path)
{
	return rights_between(you()->uid, runner()->uid, runner()->gid) &&
	    check_not_personal(path) && check_fit(path) &&
	    check_reachable(path);
}

/* A session gets its own version of these folders, or must not see them. */
static bool
check_not_system(const char *path)
{
	if (words_match(
		WORDS("/dev", "/etc", "/proc", "/proc/*", "/run", "/run/user",
		    "/run/user/*", "/sys", "/sys/*", "/tmp", "/var", "/var/tmp",
		    "/private", "/private/etc", "/private/tmp", "/private/var",
		    "/private/var/folders", "/private/var/run",
		    "/private/var/tmp"),
		path))
		return say_error(
		    "%s belongs to the system, and cannot be allowed", path);
	return true;
}

/* A pass judges only from a grant downwards, so this checks those above. */
static bool
check_not_denied(const char *path, bool folder, const struct record *record)
{
	const struct grant *grant = record_grant(record, path);
	const struct denial *denial = denial_at(&record->denials, path);
	const struct rule *rule =
	    policy_match(policy_kept(NULL), RULE_DENY, path, folder);
	const bool by_name = grant != NULL && grant->kind != GRANT_TOOL;
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *quoted = shell_quote(path);

	if (denial != NULL && denial->named)
		return say_error(
		    "%s is restricted; to lift that, run: claude-safe-grant-access %s",
		    path, quoted);
	if (rule != NULL && !by_name)
		return say_error(
		    "%s is denied by the rule %s (%s:%u), which allowing it does not lift",
		    path, rule->text, rule->file, rule->line);
	return by_name || equal(path, "/") ||
	    check_not_denied(parent, true, record);
}

/* Only its owner can change who may use a device or a socket. */
static bool
check_usable(const char *path, bool account)
{
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_HANDLE);
	AUTO_FREE char *quoted = shell_quote(path);
	struct stat st;

	if (!account)
		return access(path, W_OK) == 0 ||
		    say_error("you cannot use %s yourself: %s", path,
			strerror(errno));
	if (fd == -1 || fstat(fd, &st) == -1)
		return say_error("%s: %s", path, strerror(errno));

	AUTO_FREE struct rights *rights = rights_read(fd, &st);

	if (((rights != NULL ? rights_effective(rights) : (int)st.st_mode) &
		W_OK) != 0)
		return true;
	if (st.st_uid != you()->uid)
		return say_error(
		    "%s is closed to %s, and is not yours to open; this opens it until it is "
		    "made anew, as at a reboot: sudo setfacl -m u:%s:rw %s",
		    path, runner()->name, runner()->name, quoted);
	return rights_supported(fd) ||
	    say_error("%s cannot take an ACL; let everyone write it, "
		      "or use claude-safe --no-account",
		path);
}

static bool
check_kind(const char *path, const struct stat *st, enum grant_kind kind)
{
	if (S_ISDIR(st->st_mode) || S_ISREG(st->st_mode))
		return true;
	if (!is_special(st->st_mode))
		return say_error(
		    "%s is not a folder, a regular file, a device or a socket",
		    path);
	return special_check(path, st) &&
	    (kind == GRANT_WRITE ||
		say_error(
		    "%s is a device or a socket, which cannot be read-only; use --allow",
		    path));
}

/*
 * Our own folder may lie directly in a session grant, where it is denied and
 * pinned. If it lay deeper, the session could rename a folder above it.
 */
bool
session_grant_check(const char *path, enum grant_kind kind, bool account)
{
	AUTO_FREE char *configs = path_parent(you()->config);
	AUTO_RECORD struct record record = NO_RECORD;
	struct stat st;

	if (!check_unsealed(path, equal(path, configs) ? you()->config : "") ||
	    !check_not_system(path))
		return false;
	if (lstat(path, &st) == -1)
		return say_error("%s: %s", path, strerror(errno));
	if (!check_kind(path, &st, kind))
		return false;
	if (!record_load(&record))
		return say_error("%s", record.damage);
	if (!check_not_denied(path, S_ISDIR(st.st_mode), &record))
		return false;
	if (!account)
		return !is_special(st.st_mode) || check_usable(path, false);
	if (!rights_between(you()->uid, runner()->uid, runner()->gid))
		return false;
	if (is_special(st.st_mode))
		return check_usable(path, true) && check_reachable(path);

	/* What everyone may read needs no ACL entry. */
	const bool needs_entry =
	    kind == GRANT_WRITE || (st.st_mode & S_IROTH) == 0;

	return (!needs_entry || check_fit(path)) && check_reachable(path);
}
