#include <inttypes.h>

#include "access/ownership/ownership.h"
#include "access/reconcile/tree.h"
#include "access/reconcile/visit.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "git/leads.h"

/*
 * A round can find work for another. Only a hostile tree needs more than this.
 */
#define ROUNDS_MAX 32

static void
walk_from(struct pass *pass, const char *const *paths, unsigned levels)
{
	struct visit start = { .pass = pass,
		.passing = true,
		.reachable = true,
		.levels = levels,
		.known = pass->reconciled != 0 };

	table_free(&pass->links_seen);
	pass->goals = paths;
	visit_goals(&start);
}

/* Until its hand-back, the way to a checkout's config may have been closed. */
static void
follow_checkouts(struct pass *pass)
{
	for (size_t i = 0; i < pass->checkouts.count; i += 2) {
		const char *project = pass->checkouts.items[i + 1];
		AUTO_LEADS struct leads leads = { 0 };

		git_checkout_leads(pass->checkouts.items[i], project, &leads);
		leads_enter(&pass->leads, &leads, project, &pass->led_to);
	}
}

/* The paths that a round has given cause to look at again. */
static struct strings
next_round(struct pass *pass)
{
	struct table *known = &pass->guards->led_to;
	struct strings paths = pass->again;
	const char *path;
	json_t *lead;

	pass->again = (struct strings){ 0 };
	if (pass->tallies[HANDED_BACK] > 0)
		follow_checkouts(pass);
	for (size_t i = 0; i < pass->led_to.count; i++) {
		path = pass->led_to.items[i];
		if (table_get(&pass->leads, path) > table_get(known, path))
			strings_add(&paths, path);
	}
	json_object_foreach(pass->leads.map, path, lead)
		if (json_integer_value(lead) > table_get(known, path))
			table_set(known, path, json_integer_value(lead));
	strings_free(&pass->led_to);
	strings_free(&pass->checkouts);
	return paths;
}

/* A monitor looks at these paths again later. For a command it is a failure. */
static void
give_up(struct pass *pass, const struct strings *paths)
{
	if (pass->watch != NULL && pass->guards->in_session) {
		strings_add_all(&pass->later, strings_words(paths));
		return;
	}
	pass->tallies[FAILED]++;
	strings_addf(&pass->examples[FAILED],
	    "%s (more than %d links or includes lead there)", paths->items[0],
	    ROUNDS_MAX);
}

/*
 * An ACL that a revoke could not restore is saved first, by a walk of its own.
 */
static void
walk_saving(struct pass *pass, const char *const *paths, unsigned levels)
{
	size_t before[TALLIES];

	for (size_t i = 0; i < TALLIES; i++)
		before[i] = pass->tallies[i];
	walk_from(pass, paths, levels);
	if (json_object_size(pass->unsaved) == 0)
		return;
	pass_save(pass, NULL);
	for (size_t i = 0; i < TALLIES; i++) {
		if (i == CHANGED || i == HANDED_BACK)
			continue;
		pass->tallies[i] = before[i];
		if (before[i] == 0)
			strings_free(&pass->examples[i]);
	}
	walk_from(pass, paths, levels);
}

void
reconcile_trees(struct pass *pass, const char *const *paths, unsigned levels)
{
	const char *obstacle = pass->judge->lacks_ids
	    ? "the accounts cannot be looked up"
	    : pass->judge->record.damage;

	if (obstacle != NULL) {
		pass->failed = true;
		guards_fail(pass->guards, xstrdup(obstacle));
		return;
	}
	if (pass->unsaved == NULL && (pass->unsaved = json_object()) == NULL)
		die_of_memory();
	pass->root = *paths;
	walk_saving(pass, paths, levels);
	for (unsigned round = 0;; round++) {
		AUTO_STRINGS struct strings more = next_round(pass);

		if (more.count > 0 && round == ROUNDS_MAX)
			give_up(pass, &more);
		if (more.count == 0 || round == ROUNDS_MAX)
			break;
		pass_save(pass, NULL);
		for (size_t i = 0; i < more.count; i++)
			walk_saving(pass, WORDS(more.items[i]), ALL_LEVELS);
	}
	ownership_end();
	progress_end();
}

void
reconcile_tree(struct pass *pass, const char *path, unsigned levels)
{
	reconcile_trees(pass, WORDS(path), levels);
}

int
tree_lock(const struct judge *judge, const char *path)
{
	for (size_t i = 0; i < judge->record.count; i++)
		if (path_within(path, judge->record.grants[i].path))
			path = judge->record.grants[i].path;
	for (size_t i = 0; i < judge->record.session_grants.count; i++)
		if (path_within(
			path, judge->record.session_grants.items[i].grant.path))
			path = judge->record.session_grants.items[i].grant.path;

	AUTO_FREE char *name = format("tree-%02" PRIx64, hash_text(path) % 256);

	return state_lock(name);
}
