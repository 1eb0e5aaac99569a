#include <string.h>

#include "access/record/record.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "git/folder.h"
#include "git/history.h"
#include "git/scratch.h"
#include "policy/deny.h"

/* The scratch repository has no remote to fetch the missing objects from. */
static bool
is_partial_clone(const char *common)
{
	AUTO_FREE char *packs = path_join(common, "objects/pack");
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(packs, &names) == -1)
		return false;
	for (size_t i = 0; i < names.count; i++)
		if (ends_with(names.items[i], ".promisor"))
			return true;
	return false;
}

static char *
cause_of_failure(const struct scratch *scratch, const char *common)
{
	AUTO_FREE char *git = system_program("git");
	AUTO_FREE char *storage =
	    git_setting(common, "config", "extensions.refstorage");

	if (scratch->failed)
		return xstrdup("no temporary repository can be made");
	if (git == NULL)
		return xstrdup("there is no git in " SYSTEM_PATH);
	if (storage != NULL &&
	    !scratch_git(scratch, WORDS("rev-parse", "--git-dir"), NULL, NULL))
		return format(
		    "%s is too old for the repository's ref storage, %s; upgrade that git",
		    git, storage);
	if (is_partial_clone(common))
		return xstrdup(
		    "this is a partial clone, which lacks that history");
	return format("%s fails on it, or takes too long; try git fsck", git);
}

/* Returns NULL, or why some names may be missing. */
static char *
list_names(const struct git_folders *folders, struct strings *names)
{
	static const char *const shared[] = { "objects", "refs", "packed-refs",
		"reftable", "shallow" };
	AUTO_SCRATCH struct scratch scratch =
	    scratch_make(folders->common, true);
	AUTO_FREE char *head = git_read(folders->own, "HEAD");

	if (head == NULL)
		return format("%s/HEAD cannot be read", folders->own);
	scratch_put(&scratch, "HEAD", head, strlen(head));
	for (size_t i = 0; i < COUNT(shared); i++)
		scratch_borrow(&scratch, folders->common, shared[i]);
	/* This fails on a branch with no commit yet, which is no error. */
	scratch_git(&scratch,
	    WORDS("ls-tree", "-rz", "--name-only", "HEAD", "--"), NULL, names);
	if (!scratch_git(&scratch,
		WORDS("log", "--all", "-n", GIT_HISTORY_COMMITS, "-z",
		    "--format=", "--name-only", "--no-renames", "--"),
		NULL, names))
		return cause_of_failure(&scratch, folders->common);
	return NULL;
}

static bool
is_denied(const struct policy *policy, const struct record *record,
    const char *project, const char *name)
{
	AUTO_FREE char *path = path_join(project, name);

	for (bool folder = false; path_below(path, project); folder = true) {
		if (record_grant(record, path) != NULL)
			return false;
		if (denial_at(&record->denials, path) != NULL ||
		    policy_match(policy, RULE_DENY, path, folder) != NULL)
			return true;
		*strrchr(path, '/') = '\0';
	}
	return false;
}

char *
git_history_denied(const char *project, struct strings *names)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings all = { 0 };

	if (!git_folders_find(project, &folders) ||
	    (path_within(folders.own, project) == NULL &&
		!git_points_back(&folders, project)))
		return NULL;
	if (!record_load(&record))
		return xstrdup(record.damage);

	char *failure = list_names(&folders, &all);
	struct policy *policy = policy_load(project);

	strings_sort(&all);
	for (size_t i = 0; i < all.count; i++)
		if ((i == 0 || !equal(all.items[i], all.items[i - 1])) &&
		    is_denied(policy, &record, project, all.items[i]))
			strings_add(names, all.items[i]);
	policy_free(policy);
	return failure;
}

void
git_history_report(const char *project)
{
	AUTO_STRINGS struct strings names = { 0 };
	AUTO_FREE char *failure = git_history_denied(project, &names);

	if (failure != NULL)
		warning(
		    "a session can read what was committed, and git's history could not be searched for denied files: %s",
		    failure);
	if (names.count == 0)
		return;

	AUTO_FREE char *more = names.count > 1
	    ? format(" and %zu more", names.count - 1)
	    : xstrdup("");

	warning(
	    "git's history holds %s%s: denied, but a session can read what was committed. "
	    "If that is a real secret, change it",
	    names.items[0], more);
}
