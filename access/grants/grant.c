#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "access/grants/ancestors.h"
#include "access/grants/grant.h"
#include "access/grants/grantable.h"
#include "access/guard/guard.h"
#include "access/ownership/rpc.h"
#include "access/reconcile/report.h"
#include "access/reconcile/tree.h"
#include "access/walk/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "git/history.h"
#include "git/offer.h"
#include "git/repositories.h"
#include "policy/sessions.h"

bool
grant_begin(struct record *record, const char *path, enum grant_kind kind)
{
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_HANDLE);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		return say_error("%s: %s", path, strerror(errno));
	record_put_grant(record,
	    &(struct grant){ .path = (char *)path,
		.kind = kind,
		.phase = PHASE_GRANTING,
		.folder = S_ISDIR(st.st_mode) ? st.st_ino : 0 });
	return true;
}

bool
grant_done(struct judge *judge, const char *path)
{
	record_edit(&judge->record);

	struct grant *grant = record_grant(&judge->record, path);

	if (grant != NULL && grant->phase == PHASE_GRANTING)
		grant->phase = PHASE_DONE;

	const bool saved = record_commit(&judge->record);

	judge_update(judge);
	return saved;
}

static bool
is_elsewhere(const struct denial *denial, const void *path)
{
	return !equal(denial->path, path);
}

/* Lifting a restriction inside a project does not make a project of it. */
static bool
plan_grant(struct judge *judge, const char *path, enum grant_kind kind)
{
	struct record *record = &judge->record;
	const struct denial *denial = denial_at(&record->denials, path);
	const bool restricted = denial != NULL && denial->named;
	struct ruling ruling;

	denials_keep(&record->denials, is_elsewhere, path);
	judge_update(judge);
	if (restricted && record_grant(record, path) == NULL &&
	    judge_path(judge, path, &ruling) && ruling.reason == BY_GRANT &&
	    ruling.grant->kind == kind)
		return true;
	if (!grant_begin(record, path, kind))
		return false;
	judge_update(judge);
	return true;
}

static void
show_change(const struct result *result, void *context)
{
	const struct ruling *ruling = result->ruling;
	const struct node *node = result->node;

	(void)context;
	if (result->outcome != RIGHTS_CHANGED ||
	    (ruling->inherited && ruling->grant != NULL))
		return;
	if (ruling->access == ACCESS_DENY)
		print("would deny %s", node->path);
	if (ruling->access == ACCESS_TRAVERSE)
		print(
		    "would let %s pass through %s", runner()->name, node->path);
}

/* Carries out, or shows, a change that has been made to the judge's record. */
static bool
carry_out(struct pass *pass, const char *path, bool dry)
{
	AUTO_PASS struct pass ancestors =
	    NEW_PASS(&survey_ancestors_job, pass->judge, pass->guards);

	pass->alone = !sessions_any(path);
	if (dry)
		pass->observe = show_change;
	else if (!record_commit(&pass->judge->record))
		return false;

	AUTO_CLOSE int lock = dry ? -1 : tree_lock(pass->judge, path);

	guards_begin(pass->guards, path);
	reconcile_tree(pass, path, ALL_LEVELS);
	if (!dry)
		pass_save(pass, path);
	if (pass->failed)
		return report_failures(pass);
	ancestors.observe = show_change;
	if (dry)
		ancestors_reconcile(&ancestors, NULL);
	else if (!ancestors_update(pass->judge, NULL))
		return false;
	report_skipped(pass);
	report_held(WORDS(path));
	for (size_t i = 0; i < pass->pins[PIN_MASK].count; i++)
		warning(
		    "no ACL can deny %s; only a confined session is kept from it",
		    pass->pins[PIN_MASK].items[i]);
	return report_failures(pass);
}

static void
open_for_change(struct judge *judge, const char *path, bool dry)
{
	if (!dry)
		record_edit(&judge->record);
	judge_open(judge, path);
}

/*
 * Collects the files that a grant by name could open. None that a rule of the
 * system's denies is among them.
 */
static void
note_denied_by_name(const struct result *result, void *denied)
{
	const struct ruling *ruling = result->ruling;

	if (ruling->reason == BY_TOKEN ||
	    (ruling->reason == BY_RULE && !ruling->inherited &&
		ruling->rule->origin != FROM_SYSTEM &&
		S_ISREG(result->node->st.st_mode)))
		strings_add(denied, result->node->path);
}

static bool
open_tracked(
    const char *path, const struct strings *denied, enum grant_kind kind)
{
	AUTO_STRINGS struct strings accepted = { 0 };
	bool done = true;

	git_offer(path, denied, &accepted);
	for (size_t i = 0; i < accepted.count; i++)
		done &= grant(accepted.items[i], kind, false);
	return done;
}

static bool
grant_repository(const char *project, enum grant_kind kind, bool dry)
{
	AUTO_FREE char *repository = git_outside(project);
	AUTO_RECORD struct record record = NO_RECORD;

	if (repository == NULL)
		return true;
	if (!grant_check(repository))
		return false;
	if (!record_load(&record))
		return say_error("%s", record.damage);
	if (!dry)
		git_note_grant(project, repository,
		    record_grant(&record, repository) == NULL);
	/* Another checkout may need to write there. */
	if (kind == GRANT_READ && project_at(&record, repository) != NULL)
		return true;
	return grant(repository, kind, dry);
}

bool
grant(const char *path, enum grant_kind kind, bool dry)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass =
	    NEW_PASS(dry ? &survey_job : &update_job, &judge, &guards);
	AUTO_STRINGS struct strings denied = { 0 };

	open_for_change(&judge, path, dry);
	if (!plan_grant(&judge, path, kind))
		return false;
	pass.observe = note_denied_by_name;
	pass.context = &denied;
	pass.doing = "granting";
	if (!carry_out(&pass, path, dry))
		return false;
	if (!dry && !grant_done(&judge, path))
		return false;
	say("%s %s %s access to %s: %zu file%s, %zu denied",
	    dry ? "would give" : "gave", runner()->name,
	    kind == GRANT_WRITE ? "read and write" : "read-only", path,
	    (size_t)pass.tallies[SEEN], plural(pass.tallies[SEEN]),
	    (size_t)pass.tallies[DENIED]);
	if (!open_tracked(path, &denied, kind))
		return false;
	git_history_report(path);
	return grant_repository(path, kind, dry);
}

static void
put_restriction(struct node *node, void *record)
{
	AUTO_FREE char *identity = node_identity(node);

	denials_put(&((struct record *)record)->denials,
	    &(struct denial){ node->path, identity, (char *)"", true, NULL });
}

/* A grant below the path would open that part again, unless it is gone. */
static bool
put_restrictions(struct record *record, const char *path)
{
	for (size_t i = 0; i < record->count; i++)
		if (record->grants[i].kind != GRANT_TOOL &&
		    path_below(record->grants[i].path, path) &&
		    !walk_to(record->grants[i].path, put_restriction, record) &&
		    walk_has_failed(errno))
			return false;
	return walk_to(path, put_restriction, record);
}

/* A stand-in may hold what you put into a file that a session had made. */
static bool
discard_stand_in(const char *path)
{
	if (!HAS_NAMESPACES || rpc_discard(path) == 0 || errno == ENOENT)
		return true;
	warning_errno("cannot empty the stand-in for %s", path);
	return false;
}

bool
restrict_path(const char *path, bool dry)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass =
	    NEW_PASS(dry ? &survey_job : &update_job, &judge, &guards);
	struct record *record = &judge.record;

	open_for_change(&judge, path, dry);

	const bool was_denied = denial_at(&record->denials, path) != NULL;

	if (!put_restrictions(record, path))
		return say_error("%s: %s", path, strerror(errno));
	pass.doing = "restricting";
	if (!carry_out(&pass, path, dry))
		return false;
	if (!dry && was_denied && !discard_stand_in(path))
		return false;
	if (!dry)
		say("denied %s until it is granted by name", path);
	return true;
}
