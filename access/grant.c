#include <fcntl.h>

#include "access/gates.h"
#include "access/git_grant.h"
#include "access/git_history.h"
#include "access/git_offer.h"
#include "access/grant.h"
#include "access/report.h"
#include "access/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/sessions.h"

static struct stat
stat_of(const char *path)
{
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_HANDLE);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		die_errno("%s", path);
	return st;
}

void
grant_begin(struct record *record, const char *path, enum grant_kind kind)
{
	const struct stat st = stat_of(path);

	record_put_grant(record,
	    &(struct grant){ .path = (char *)path,
		.kind = kind,
		.phase = PHASE_GRANTING,
		.folder = S_ISDIR(st.st_mode) ? st.st_ino : 0 });
}

void
grant_done(struct judge *judge, const char *path)
{
	record_edit(&judge->record);

	struct grant *grant = record_grant(&judge->record, path);

	if (grant != NULL && grant->phase == PHASE_GRANTING)
		grant->phase = PHASE_DONE;
	record_commit(&judge->record);
	judge_update(judge);
}

static bool
is_elsewhere(const struct denial *denial, const void *path)
{
	return !equal(denial->path, path);
}

/* Lifting a restriction inside a project does not make a project of it. */
static void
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
		return;
	grant_begin(record, path, kind);
	judge_update(judge);
}

static void
show_change(const struct sighting *seen, void *context)
{
	const struct ruling *ruling = seen->ruling;
	const struct node *node = seen->node;

	(void)context;
	if (seen->outcome != RIGHTS_CHANGED ||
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
carry_out(struct sweep *sweep, const char *path)
{
	AUTO_STRINGS struct strings sessions = { 0 };
	AUTO_SWEEP struct sweep gates = SWEEP(sweep->judge, sweep->guards);

	sessions_live(path, &sessions);
	sweep->alone = sessions.count == 0;
	if (sweep->dry)
		sweep->observe = show_change;
	else
		record_commit(&sweep->judge->record);

	AUTO_CLOSE int lock = sweep->dry ? -1 : sweep_lock(sweep->judge, path);

	guards_begin(sweep->guards, path);
	sweep_path(sweep, path, ALL_LEVELS);
	sweep_record(sweep, path);
	gates.dry = true;
	gates.observe = show_change;
	if (sweep->dry)
		gates_sweep(&gates, NULL);
	else
		gates_update(sweep->judge, NULL);
	report_skipped(sweep);
	report_held(WORDS(path));
	for (size_t i = 0; i < sweep->pins[PIN_MASK].count; i++)
		warning(
		    "no ACL can deny %s; only a confined session is kept from it",
		    sweep->pins[PIN_MASK].items[i]);
	return report_failures(sweep);
}

static void
open_for_change(struct judge *judge, const char *path, bool dry)
{
	if (!dry)
		record_edit(&judge->record);
	judge_open(judge, path);
}

/* The system's rules cannot be lifted. */
static void
note_denied_by_name(const struct sighting *seen, void *denied)
{
	const struct ruling *ruling = seen->ruling;

	if (ruling->reason == BY_RULE && !ruling->inherited &&
	    ruling->rule->origin != FROM_SYSTEM &&
	    S_ISREG(seen->node->st.st_mode))
		strings_add(denied, seen->node->path);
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

bool
grant(const char *path, enum grant_kind kind, bool dry)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_SWEEP struct sweep sweep = SWEEP(&judge, &guards);
	AUTO_STRINGS struct strings denied = { 0 };

	open_for_change(&judge, path, dry);
	plan_grant(&judge, path, kind);
	sweep.observe = note_denied_by_name;
	sweep.context = &denied;
	sweep.dry = dry;
	sweep.doing = "granting";
	if (!carry_out(&sweep, path))
		return false;
	if (!dry)
		grant_done(&judge, path);
	say("%s %s %s access to %s: %zu file%s, %zu denied",
	    dry ? "would give" : "gave", runner()->name,
	    kind == GRANT_WRITE ? "read and write" : "read-only", path,
	    (size_t)sweep.tallies[SEEN], plural(sweep.tallies[SEEN]),
	    (size_t)sweep.tallies[DENIED]);
	if (!open_tracked(path, &denied, kind))
		return false;
	git_history_report(path);
	return git_grant(path, kind, dry);
}

static void
put_restriction(struct node *node, void *record)
{
	AUTO_FREE char *identity = node_identity(node);

	denials_put(&((struct record *)record)->denials,
	    &(struct denial){ node->path, identity, (char *)"", true, NULL });
}

bool
restrict_path(const char *path, bool dry)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_SWEEP struct sweep sweep = SWEEP(&judge, &guards);
	struct record *record = &judge.record;

	open_for_change(&judge, path, dry);
	walk_to(path, put_restriction, record);
	for (size_t i = 0; i < record->count; i++)
		if (record->grants[i].kind != GRANT_TOOL &&
		    path_below(record->grants[i].path, path))
			walk_to(
			    record->grants[i].path, put_restriction, record);
	sweep.dry = dry;
	sweep.doing = "restricting";
	if (!carry_out(&sweep, path))
		return false;
	if (!dry)
		say("denied %s until it is granted by name", path);
	return true;
}

const struct grant *
project_at(const struct record *record, const char *path)
{
	const struct grant *nearest = NULL;

	for (size_t i = 0; i < record->count; i++) {
		const struct grant *grant = &record->grants[i];

		if (grant->kind != GRANT_TOOL && grant->folder != 0 &&
		    grant->phase != PHASE_REVOKING &&
		    path_within(path, grant->path) && grant_present(grant))
			nearest = grant;
	}
	return nearest;
}
