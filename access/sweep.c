#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "access/handback.h"
#include "access/leads.h"
#include "access/skim.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/signals.h"
#include "base/state.h"

#define PROGRESS_EVERY 512
#define PROGRESS_MS 250
/* Each round follows from the one before; more than a few means a fight. */
#define ROUNDS_MAX 8

static void visit(struct node *, void *);

static long
now_ms(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now) == -1)
		die_errno("clock_gettime");
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void
tick(struct sweep *sweep, size_t count)
{
	const size_t seen =
	    atomic_fetch_add(&sweep->tallies[SEEN], count) + count;

	if (sweep->doing == NULL || seen % PROGRESS_EVERY >= count)
		return;
	if (sweep->progress_ms != 0 &&
	    now_ms() - sweep->progress_ms < PROGRESS_MS)
		return;
	if (atomic_exchange(&sweep->progress_ms, now_ms()) != 0)
		progress("%s: %zu files", sweep->doing, seen);
}

static bool
is_writable_grant(const struct ruling *ruling)
{
	return ruling->grant != NULL && ruling->grant->kind == GRANT_WRITE;
}

static struct suspect
suspect_at(const struct stop *stop)
{
	const struct grant *grant = stop->ruling.grant;

	return (struct suspect){ stop->node, stop->rights, stop->sweep->judge,
		grant != NULL ? grant->path : stop->sweep->root,
		stop->above->guard, stop->ruling.access };
}

static bool
wants_guarding(const struct stop *stop)
{
	const struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;

	if (sweep->dry && owned_by_runner(node))
		return false;
	if (is_writable_grant(&stop->ruling))
		return !equal(stop->ruling.grant->path, node->path) ||
		    !is_folder(node) || node_is(node, ".git");
	/* A hand-back makes your tools trust a file, even on revoke. */
	return sweep->hand_back &&
	    (owned_by_runner(node) ||
		(!sweep->outside && stop->ruling.grant == NULL &&
		    path_below(node->path, sweep->root)));
}

static enum guard
guard(const struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct suspect suspect = suspect_at(stop);
	AUTO_STRINGS struct strings leads = { 0 };
	AUTO_STRINGS struct strings moved = { 0 };

	if (!wants_guarding(stop))
		return GUARD_NONE;

	const enum guard found =
	    guard_node(sweep->guards, &suspect, &leads, &moved);

	pthread_mutex_lock(&sweep->mutex);
	for (size_t i = 0; i < leads.count; i++)
		strings_add_all(
		    &sweep->leads, WORDS(leads.items[i], suspect.project));
	pthread_mutex_unlock(&sweep->mutex);
	for (size_t i = 0; i < moved.count; i++)
		sweep_note(sweep, &sweep->again, moved.items[i]);
	if (found != GUARD_EMPTY)
		return found;
	sweep_note(sweep, &sweep->later, stop->node->path);
	return GUARD_NONE;
}

static void
start_watching(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;

	if (sweep->watch == NULL || stop->ruling.grant == NULL ||
	    stop->ruling.access == ACCESS_DENY)
		return;
	pthread_mutex_lock(&sweep->mutex);

	const enum watched watched = sweep->watch(stop->node, sweep->context);

	pthread_mutex_unlock(&sweep->mutex);
	stop->unwatched = watched == WATCH_FAILED;
	if (watched == WATCH_NEW)
		stop->levels = ALL_LEVELS;
}

/*
 * A folder that you have closed to yourself may still hold entries of ours, or
 * guarded files that your tools can reach by name.
 */
static int
walk_closed(struct stop *stop)
{
	struct node *node = stop->node;
	const mode_t mode = node->st.st_mode;
	const bool reachable =
	    stop->sweep->guards->in_session && (mode & S_IXUSR) != 0;

	if (!(stop->sweep->hand_back || reachable) || !owned_by_you(node) ||
	    stop->rights == NULL ||
	    (rights_entry(stop->rights) == ACCESS_NONE &&
		rights_inherit(stop->rights) == ACCESS_NONE) ||
	    handle_chmod(node->fd, mode | S_IRWXU) == -1)
		return -1;
	/* Or the hand-back of the first child would close it again. */
	node->st.st_mode |= S_IRWXU;

	const int walked = walk_children(
	    node, &(struct visitor){ .visit = visit, .context = stop });

	node->st.st_mode = mode;
	if (handle_chmod(node->fd, mode) == -1)
		die_errno("%s", node->path);
	return walked;
}

/* On revoke, its mode may be all that keeps a secret inside from the runner. */
static bool
is_closing(const struct stop *stop)
{
	const mode_t own = S_IRUSR | S_IXUSR;

	return stop->ruling.access == ACCESS_DENY ||
	    (stop->ruling.access == ACCESS_NONE &&
		(stop->node->st.st_mode & (own | S_IXOTH)) == own);
}

/* A denied folder closes first; a granted one opens last. */
static void
enter(struct stop *stop)
{
	size_t spared;

	settle_folder_owner(stop);
	start_watching(stop);
	if (stop->levels == 0)
		return;
	if (is_closing(stop) && owned_by_you(stop->node) && !stop->sweep->dry) {
		settle_rights(stop, false);
		if (node_reopen(stop->node) == -1)
			return;
		read_rights(stop);
	}

	if (skim_children(stop, visit, &spared) == -1 && errno != ENOENT &&
	    walk_closed(stop) == -1)
		sweep_note(stop->sweep, &stop->sweep->closed, stop->node->path);
	stop->sweep->tallies[SKIMMED] += spared;
	tick(stop->sweep, spared);
}

static bool
is_left_alone(const struct stop *stop)
{
	const struct node *node = stop->node;

	return stop->sweep->outside &&
	    (stop->ruling.grant != NULL ||
		(!stop->above->passing && stop->ruling.access == ACCESS_NONE &&
		    node->st.st_dev != node->parent->st.st_dev));
}

/* A folder like that needs its ACL only if what it holds calls for a change. */
static bool
settle_untouched(struct stop *stop)
{
	const struct suspect suspect = suspect_at(stop);

	if (!is_folder(stop->node) ||
	    !is_untouched(stop->above, stop->node, &stop->ruling) ||
	    guard_covers(stop->sweep->guards, &suspect))
		return false;
	stop->known = true;
	stop->sweep->tallies[SKIMMED]++;
	enter(stop);
	settle_inherit(stop);
	return true;
}

static void
settle(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;

	tick(sweep, 1);
	if (signals_deferred() || is_left_alone(stop))
		return;
	settle_hold(stop);
	if (sweep->hand_back && !sweep->dry && handback_recover(stop->node)) {
		sweep_note(sweep, &sweep->again, stop->node->parent->path);
		return;
	}
	if (settle_too_deep(stop) || settle_untouched(stop))
		return;
	read_rights(stop);
	if ((stop->guard = guard(stop)) == GUARD_SET_ASIDE)
		return;
	/* One that came from outside brings old files that have no entry. */
	stop->known = stop->above->known && stop->rights != NULL &&
	    rights_entry(stop->rights) == ACCESS_WRITE;
	if (is_folder(stop->node))
		enter(stop);
	if (signals_deferred())
		return;
	settle_owner(stop);
	if (owned_by_you(stop->node)) {
		settle_new_key(stop);
		judge_content(&stop->ruling, stop->node, stop->rights);
	}
	settle_rights(stop, stop->levels == 0);
	settle_notes(stop);
}

/* Goes to the next goals, as long as they lie below. */
static void
descend(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *folder = stop->node;

	while (*sweep->goals != NULL &&
	    (folder == NULL || path_below(*sweep->goals, folder->path))) {
		const char *const *goal = sweep->goals;

		if (!walk_towards(folder, *goal, visit, stop) &&
		    errno == EACCES && folder != NULL)
			sweep_note(sweep, &sweep->closed, folder->path);
		if (sweep->goals == goal)
			sweep->goals++;
	}
}

/* On the way down to where the sweep begins. */
static void
pass(struct stop *stop)
{
	const struct suspect suspect = suspect_at(stop);
	struct sweep *sweep = stop->sweep;

	if (is_writable_grant(&stop->ruling) &&
	    !equal(stop->ruling.grant->path, stop->node->path))
		stop->guard = guard_passing(sweep->guards, &suspect);
	descend(stop);
	settle_inherit(stop);
}

static void
visit(struct node *node, void *context)
{
	struct stop *above = context;
	struct stop stop = {
		.sweep = above->sweep,
		.above = above,
		.levels = above->levels,
		.node = node,
		.ruling = judge_node(above->sweep->judge, &above->ruling, node),
		.inherit = ACCESS_WRITE,
	};

	if (!above->passing && stop.levels != ALL_LEVELS)
		stop.levels--;
	if (above->passing && !equal(node->path, *stop.sweep->goals)) {
		stop.passing = true;
		stop.known = above->known;
		pass(&stop);
	} else
		settle(&stop);
	free(stop.rights);
}

static void
walk_from(struct sweep *sweep, const char *const *paths, unsigned levels)
{
	struct stop start = { .sweep = sweep,
		.passing = true,
		.levels = levels,
		.known = sweep->settled != 0 };

	table_free(&sweep->links_seen);
	sweep->goals = paths;
	descend(&start);
}

/* The paths that a round has given cause to sweep again. */
static struct strings
next_round(struct sweep *sweep)
{
	struct strings paths = sweep->again;

	sweep->again = (struct strings){ 0 };
	for (size_t i = 0; i < sweep->leads.count; i += 2)
		leads_add(&sweep->guards->led_to, sweep->leads.items[i],
		    sweep->leads.items[i + 1], &paths);
	strings_free(&sweep->leads);
	return paths;
}

/* What waits for its original to be saved is done by a second walk. */
static void
walk_saving(struct sweep *sweep, const char *const *paths, unsigned levels)
{
	size_t before[TALLIES];

	for (size_t i = 0; i < TALLIES; i++)
		before[i] = sweep->tallies[i];
	walk_from(sweep, paths, levels);
	if (json_object_size(sweep->unsaved) == 0)
		return;
	sweep_record(sweep, NULL);
	for (size_t i = 0; i < TALLIES; i++) {
		if (i == CHANGED || i == HANDED_BACK)
			continue;
		sweep->tallies[i] = before[i];
		if (before[i] == 0)
			strings_free(&sweep->examples[i]);
	}
	walk_from(sweep, paths, levels);
}

void
sweep_paths(struct sweep *sweep, const char *const *paths, unsigned levels)
{
	if (sweep->unsaved == NULL && (sweep->unsaved = json_object()) == NULL)
		die_of_memory();
	sweep->root = *paths;
	if (sweep->hand_back)
		signals_defer();
	walk_saving(sweep, paths, levels);
	for (unsigned round = 0; round < ROUNDS_MAX && !sweep->dry; round++) {
		AUTO_STRINGS struct strings more = next_round(sweep);

		if (more.count == 0)
			break;
		sweep_record(sweep, NULL);
		for (size_t i = 0; i < more.count; i++)
			walk_saving(sweep, WORDS(more.items[i]), ALL_LEVELS);
	}
	handback_end();
	progress_end();
	if (signals_deferred())
		say("interrupted; the rest will be handed back next time");
	if (sweep->hand_back)
		signals_resume();
}

void
sweep_path(struct sweep *sweep, const char *path, unsigned levels)
{
	sweep_paths(sweep, WORDS(path), levels);
}

int
sweep_lock(const struct judge *judge, const char *path)
{
	if (judge->accountless)
		return -1;
	for (size_t i = 0; i < judge->record.count; i++)
		if (path_within(path, judge->record.grants[i].path))
			path = judge->record.grants[i].path;
	for (size_t i = 0; i < judge->record.loans.count; i++)
		if (path_within(path, judge->record.loans.items[i].grant.path))
			path = judge->record.loans.items[i].grant.path;

	AUTO_FREE char *name = format("tree-%02" PRIx64, hash_text(path) % 256);

	return state_lock(name);
}

void
sweep_free(struct sweep *sweep)
{
	for (size_t i = 0; i < TALLIES; i++)
		strings_free(&sweep->examples[i]);
	for (size_t i = 0; i < PINS; i++)
		strings_free(&sweep->pins[i]);
	strings_free(&sweep->closed);
	strings_free(&sweep->later);
	strings_free(&sweep->again);
	strings_free(&sweep->leads);
	denials_free(&sweep->denials);
	table_free(&sweep->links_seen);
	json_decref(sweep->unsaved);
}
