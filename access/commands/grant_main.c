#include "access/commands/arguments.h"
#include "access/grants/grant.h"
#include "access/grants/grantable.h"
#include "access/grants/refresh.h"
#include "access/grants/revoke.h"
#include "access/undo/backup.h"
#include "base/command.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

static const char help[] =
    "usage: claude-safe-grant-access [--read-only] [--dry-run] PATH...\n"
    "       claude-safe-grant-access --revoke [--dry-run] PATH... | --all\n"
    "       claude-safe-grant-access --refresh\n"
    "Let Claude's account into a project, or take that back.\n\n"
    "  --read-only  it may read, but not write\n"
    "  --revoke     hand its files back, and remove every trace\n"
    "  --all        with --revoke: of every grant\n"
    "  --refresh    bring every grant up to date, and hand its files back\n"
    "  --dry-run    show what would change\n";

static const struct option options[] = {
	{ "read-only", no_argument, NULL, 'o' },
	{ "revoke", no_argument, NULL, 'r' },
	{ "all", no_argument, NULL, 'a' },
	{ "refresh", no_argument, NULL, 'f' },
	{ "dry-run", no_argument, NULL, 'n' },
	COMMON_OPTIONS,
};

/* They may hold the only copy of lost work, so they go only if you say so. */
static bool
offer_to_delete_backups(const char *revoked)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings projects = { 0 };
	bool done = record_load(&record);

	backups_list(&projects);
	for (size_t i = 0; i < projects.count && done; i++) {
		const char *project = projects.items[i];
		AUTO_FREE char *path = backup_path(project);

		if (path_within(project, revoked) == NULL ||
		    project_at(&record, project) != NULL)
			continue;
		if (can_ask() &&
		    confirm(false,
			"Delete what is saved of %s for claude-safe-undo?",
			project))
			done = backup_delete(project);
		else
			say("what is saved of %s for claude-safe-undo stays in %s",
			    project, path);
	}
	return done;
}

static bool
revoke_one(const char *path, bool dry)
{
	return revoke_path(path, dry) && (dry || offer_to_delete_backups(path));
}

int
main(int argc, char **argv)
{
	AUTO_STRINGS struct strings paths = { 0 };
	bool read_only = false, revoking = false, all = false, dry = false;
	bool refreshing = false;

	say_as("claude-safe-grant-access", 1);
	for (int letter;
	     (letter = next_option(argc, argv, options, help)) != -1;) {
		read_only |= letter == 'o';
		revoking |= letter == 'r';
		all |= letter == 'a';
		refreshing |= letter == 'f';
		dry |= letter == 'n';
	}
	if (revoking && read_only)
		usage_error("--revoke and --read-only do not go together");
	if (all && (!revoking || optind < argc))
		usage_error("--all goes with --revoke, and with no path");
	if (refreshing && argc > 2)
		usage_error("--refresh goes with nothing else");
	become_you();
	if (refreshing)
		return finish(refresh_all() ? 0 : 1);
	if (all)
		return finish(
		    revoke_all(dry) && (dry || offer_to_delete_backups("/"))
			? 0
			: 1);
	path_arguments(argv, !revoking, &paths);
	for (size_t i = 0; i < paths.count && !revoking; i++)
		if (!grant_check(paths.items[i]))
			return 1;

	bool done = true;

	for (size_t i = 0; i < paths.count; i++)
		done &= revoking
		    ? revoke_one(paths.items[i], dry)
		    : grant(paths.items[i],
			  read_only ? GRANT_READ : GRANT_WRITE, dry);
	return finish(done ? 0 : 1);
}
