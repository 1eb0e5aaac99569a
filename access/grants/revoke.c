#include <errno.h>
#include <string.h>

#include "access/grants/ancestors.h"
#include "access/grants/clear.h"
#include "access/grants/forget.h"
#include "access/grants/grant.h"
#include "access/grants/revoke.h"
#include "access/grants/session_grants.h"
#include "access/grants/tools.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/sudo.h"
#include "git/repositories.h"
#include "policy/accepted.h"
#include "policy/held.h"
#include "policy/sessions.h"

bool
check_no_session(const char *path)
{
	AUTO_STRINGS struct strings sessions = { 0 };

	sessions_live(path, &sessions);
	if (sessions.count > 0)
		return say_error("a session is running (%s); end it first",
		    sessions.items[0]);
	return true;
}

bool
check_nothing_held(const char *path)
{
	AUTO_FREE char *quoted = shell_quote(path);

	if (report_held(WORDS(path)) > 0)
		return say_error(
		    "review what is held first: claude-safe-review %s", quoted);
	return true;
}

/* The helper that hands files back may lie below a folder that we close. */
static bool
reach_helpers(void)
{
	AUTO_STRINGS struct strings helpers = { 0 };

	strings_add(&helpers, helper_folder());
	return !ancestors_cover(helper_folder()) || grant_tools(&helpers);
}

struct forgetting {
	const struct record *record;
	const char *path;
};

static bool
still_needed(const struct denial *denial, const void *context)
{
	const struct forgetting *forgetting = context;

	return path_within(denial->path, forgetting->path) == NULL ||
	    project_at(forgetting->record, denial->path) != NULL;
}

static bool
begin(struct judge *judge, const char *path)
{
	struct record *record = &judge->record;

	record_edit(record);
	if (record_grant(record, path) == NULL &&
	    !grant_begin(record, path, GRANT_WRITE))
		return false;
	record_grant(record, path)->phase = PHASE_REVOKING;
	denials_keep(&record->denials, still_needed,
	    &(struct forgetting){ record, path });
	if (!record_commit(record))
		return false;
	judge_open(judge, path);
	return true;
}

/* Nothing that was accepted or answered there counts for a later grant. */
static void
forget_guards(const char *path)
{
	AUTO_FREE char *folder = accepted_folder(path);

	held_drop_gone(path);
	if (exists(folder) && run(WORDS("rm", "-rf", folder), NULL) != 0)
		warning("could not remove %s", folder);
}

static bool
end(struct judge *judge, const char *path)
{
	const struct grant *grant = record_grant(&judge->record, path);

	forget_guards(path);
	if (grant != NULL && grant->kind != GRANT_TOOL)
		forget_project(&judge->record, path, false);
	if (!ancestors_update(judge, path))
		return false;
	record_edit(&judge->record);
	record_drop_grant(&judge->record, path);
	return record_commit(&judge->record);
}

static bool
take_back(const char *path)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;

	judge_open(&judge, NULL);

	AUTO_CLOSE int lock = tree_lock(&judge, path);

	if (!check_no_session(path))
		return false;
	git_forget(path);
	if (!begin(&judge, path))
		return false;

	AUTO_FREE char *around =
	    surroundings_if_moved(record_grant(&judge.record, path));

	if (!ancestors_close(&judge, path) ||
	    !clear_grant(&judge, path, around, CLEAR_WITH_SUDO)) {
		report_held(WORDS(path, around));
		return false;
	}
	return end(&judge, path);
}

static void
list_grants(const struct record *record, bool tools, struct strings *paths)
{
	for (size_t i = 0; i < record->count; i++)
		if ((record->grants[i].kind == GRANT_TOOL) == tools)
			strings_add(paths, record->grants[i].path);
}

static bool
take_back_each(const struct strings *paths)
{
	bool done = true;

	for (size_t i = 0; i < paths->count; i++)
		done = take_back(paths->items[i]) && done;
	return done;
}

/* Tools are granted again at the next launch; they go with the last project. */
static bool
drop_tools(void)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings tools = { 0 };

	if (!record_load(&record))
		return say_error("%s", record.damage);
	list_grants(&record, true, &tools);
	return tools.count < record.count || sessions_any(NULL) ||
	    take_back_each(&tools);
}

/*
 * Adds the paths under which this folder was granted before it was moved. They
 * are revoked with it, or they would come back to life if it moved back.
 */
static void
add_former_paths(
    const struct record *record, const char *path, struct strings *paths)
{
	struct stat st;

	if (stat(path, &st) == -1)
		return;
	for (size_t i = 0; i < record->count; i++)
		if (record->grants[i].folder == st.st_ino &&
		    !grant_present(&record->grants[i]))
			strings_add_once(paths, record->grants[i].path);
}

/* Adds the paths to revoke. One with no grant may still have stray entries. */
static bool
granted_as(const struct record *record, const char *path, struct strings *paths)
{
	const struct denial *denial = denial_at(&record->denials, path);
	const struct grant *project = project_at(record, path);
	struct stat st;

	if (record_grant(record, path) != NULL)
		strings_add(paths, path);
	add_former_paths(record, path, paths);
	if (paths->count > 0)
		return true;
	if (stat(path, &st) == -1)
		return say_error(
		    "%s is not granted: %s", path, strerror(errno));
	if (project != NULL)
		return say_error(
		    "%s is part of the grant %s; revoke that, or use claude-safe-restrict-access",
		    path, project->path);
	if (denial == NULL && path_within(you()->home, path))
		return say_error(
		    "%s is not granted; --revoke --all takes back every grant",
		    path);
	strings_add(paths, path);
	return true;
}

/* Whether the grant is of a folder that would not be denied without it. */
static bool
is_own_project(const struct grant *grant, const char *outer)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	struct record *unsaved = &judge.record;
	struct ruling ruling;

	if (grant->folder == 0 || !grant_present(grant))
		return false;
	judge_open(&judge, grant->path);
	for (size_t i = unsaved->count; i-- > 0;)
		if (path_below(unsaved->grants[i].path, outer))
			record_drop_grant(unsaved, unsaved->grants[i].path);
	judge_update(&judge);
	return judge_path(&judge, grant->path, &ruling) &&
	    (ruling.reason == BY_GRANT || ruling.reason == BY_SIBLING_DENY ||
		ruling.reason == BY_DEFAULT);
}

/*
 * What was granted by name goes with its project, or it would open a later
 * secret of that name. A project inside stays, with what was granted in it.
 */
static bool
take_back_named(const struct record *record, const char *project, bool dry)
{
	AUTO_STRINGS struct strings kept = { 0 };

	if (record_grant(record, project) == NULL)
		return true;
	for (size_t i = 0; i < record->count; i++) {
		const char *path = record->grants[i].path;

		if (record->grants[i].kind == GRANT_TOOL ||
		    !path_below(path, project) ||
		    path_within_any(path, strings_words(&kept)))
			continue;
		if (is_own_project(&record->grants[i], project)) {
			strings_add(&kept, path);
			say("%s is a project of its own, and stays granted",
			    path);
		} else if (dry)
			print(
			    "would revoke %s, which was granted by name", path);
		else if (take_back(path))
			say("revoked %s, which was granted by name", path);
		else
			return false;
	}
	return true;
}

static bool
take_back_all_named(
    const struct record *record, const struct strings *projects, bool dry)
{
	for (size_t i = 0; i < projects->count; i++)
		if (!take_back_named(record, projects->items[i], dry))
			return false;
	return true;
}

/* Makes the checks, and revokes a repository that only this project needed. */
static bool
prepare_revoke(const char *project, bool dry)
{
	AUTO_FREE char *repository = git_granted_for(project);

	return check_no_session(project) &&
	    (dry || check_nothing_held(project)) &&
	    (repository == NULL || revoke_path(repository, dry));
}

bool
revoke_path(const char *path, bool dry)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings granted = { 0 };

	if (!record_load(&record))
		return say_error("%s", record.damage);
	if (!granted_as(&record, path, &granted))
		return false;
	for (size_t i = 0; i < granted.count; i++)
		if (!prepare_revoke(granted.items[i], dry))
			return false;
	if (dry) {
		print("would hand back %s's files in %s, and clear its entries",
		    runner()->name, path);
		for (size_t i = 0; i < granted.count; i++)
			forget_project(&record, granted.items[i], true);
		return take_back_all_named(&record, &granted, true);
	}
	if (!reach_helpers())
		return false;
	session_grants_end(false);
	if (!take_back_all_named(&record, &granted, false) ||
	    (!strings_has(&granted, path) && !take_back(path)) ||
	    !take_back_each(&granted) || !drop_tools()) {
		AUTO_FREE char *quoted = shell_quote(granted.items[0]);

		warning(
		    "unfinished; when that is mended, run: claude-safe-grant-access --revoke %s",
		    quoted);
		return false;
	}
	say("revoked %s", path);
	return true;
}

static bool
clear_strays(const struct strings *places)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	bool done = true;

	record_edit(&judge.record);
	denials_free(&judge.record.denials);
	if (!record_commit(&judge.record))
		return false;
	judge_open(&judge, NULL);
	for (size_t i = 0; i < places->count; i++)
		done =
		    clear_tree(&judge, places->items[i], CLEAR_STRAYS) && done;
	return done;
}

void
stray_places(const struct record *record, struct strings *places)
{
	strings_add(places, you()->home);
	for (size_t i = 0; i < record->count; i++) {
		AUTO_FREE char *around = record->grants[i].kind != GRANT_TOOL
		    ? surroundings(&record->grants[i])
		    : NULL;

		if (around != NULL)
			strings_add_once(places, around);
	}
	for (size_t i = 0; i < record->denials.count; i++)
		if (record->denials.items[i].named)
			strings_add_once(places, record->denials.items[i].path);
}

bool
grant_places(struct strings *places)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings all = { 0 };

	if (!record_load(&record))
		return say_error("%s", record.damage);
	stray_places(&record, &all);
	list_grants(&record, false, &all);
	for (size_t i = 0; i < record.session_grants.count; i++)
		strings_add(&all, record.session_grants.items[i].grant.path);
	for (size_t i = 0; i < all.count; i++)
		if (exists(all.items[i]))
			strings_add_once(places, all.items[i]);
	return true;
}

bool
revoke_all(bool dry)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings projects = { 0 };
	AUTO_STRINGS struct strings places = { 0 };

	if (!check_no_session(NULL) || (!dry && !check_nothing_held("/")))
		return false;
	if (!record_load(&record))
		return say_error("%s", record.damage);
	list_grants(&record, false, &projects);
	stray_places(&record, &places);
	if (dry) {
		for (size_t i = 0; i < projects.count; i++)
			if (!revoke_path(projects.items[i], true))
				return false;
		return true;
	}
	if (!reach_helpers())
		return false;
	if (session_grants_end(true) && take_back_each(&projects) &&
	    clear_strays(&places) && drop_tools())
		return true;
	/* A held file is the usual cause, so name the command for that. */
	check_nothing_held("/");
	return false;
}
