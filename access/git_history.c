#include <string.h>

#include "access/git_folder.h"
#include "access/git_history.h"
#include "access/git_scratch.h"
#include "access/record.h"
#include "base/path.h"
#include "base/say.h"
#include "policy/deny.h"

static bool
list_names(const struct git_folders *folders, struct strings *names)
{
	static const char *const shared[] = { "objects", "refs", "packed-refs",
		"reftable", "shallow" };
	AUTO_SCRATCH struct scratch scratch = scratch_make(folders->common);
	AUTO_FREE char *head = git_read(folders->own, "HEAD");

	if (head == NULL)
		return false;
	scratch_put(&scratch, "HEAD", head, strlen(head));
	for (size_t i = 0; i < COUNT(shared); i++)
		scratch_borrow(&scratch, folders->common, shared[i]);
	/* It fails on a branch that has no commit yet. */
	scratch_git(&scratch,
	    WORDS("ls-tree", "-rz", "--name-only", "HEAD", "--"), NULL, names);
	return scratch_git(&scratch,
	    WORDS("log", "--all", "-n", GIT_HISTORY_COMMITS, "-z",
		"--format=", "--name-only", "--no-renames", "--"),
	    NULL, names);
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

bool
git_history_denied(const char *project, struct strings *names)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings all = { 0 };

	if (!git_folders_find(project, &folders) ||
	    (path_within(folders.own, project) == NULL &&
		!git_points_back(&folders, project)))
		return true;

	const bool listed = list_names(&folders, &all);
	struct policy *policy = policy_load(project);

	record_load(&record);
	strings_sort(&all);
	for (size_t i = 0; i < all.count; i++)
		if ((i == 0 || !equal(all.items[i], all.items[i - 1])) &&
		    is_denied(policy, &record, project, all.items[i]))
			strings_add(names, all.items[i]);
	policy_free(policy);
	return listed;
}

void
git_history_report(const char *project)
{
	AUTO_STRINGS struct strings names = { 0 };

	git_history_denied(project, &names);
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
