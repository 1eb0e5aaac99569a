#include "access/commands/diff.h"
#include "access/commands/review_leads.h"
#include "access/grants/session_grants.h"
#include "base/command.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "git/folder.h"
#include "git/repositories.h"

static const char help[] =
    "usage: claude-safe-review [--accept | --reject] [--json] [PATH...]\n"
    "Show the held files of this project as diffs, and ask about each.\n\n"
    "  --accept  make them all yours, without asking\n"
    "  --reject  put your own versions back, without asking\n"
    "  --json    for programs; it never asks\n";

static const struct option options[] = {
	{ "accept", no_argument, NULL, 'a' },
	{ "reject", no_argument, NULL, 'r' },
	{ "json", no_argument, NULL, 'j' },
	COMMON_OPTIONS,
};

enum answer {
	ASK,
	ACCEPT,
	REJECT,
	LEAVE,
};

struct review {
	enum answer answer; /* for all that are left */
	json_t *results;    /* NULL unless they are wanted as JSON */
	size_t left, failed;
};

/* The last part is not resolved, since it may be a link that is held. */
static char *
resolve(const char *argument)
{
	AUTO_FREE char *here = current_folder();
	AUTO_FREE char *path = path_from(here, argument);
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *folder = path_resolve(parent);
	struct stat st;

	return stat(path, &st) == 0 && S_ISDIR(st.st_mode)
	    ? path_resolve(path)
	    : path_join(folder, path_name(path));
}

static void
add_argument(struct strings *paths, const char *argument)
{
	char *path = resolve(argument);
	AUTO_HELD struct held held = held_get(path, false);

	if (held.kind == HELD_NOT && !exists(path))
		die_errno("%s", argument);
	strings_take(paths, path);
}

/* The checkout's repository may be a grant of its own. */
static void
add_this_project(struct strings *paths)
{
	AUTO_FREE char *here = current_folder();
	AUTO_RECORD struct record record = NO_RECORD;

	if (!record_load(&record))
		die("%s", record.damage);

	const struct grant *grant = project_at(&record, here);
	AUTO_FREE char *project =
	    grant != NULL ? xstrdup(grant->path) : git_top_level(here);
	AUTO_FREE char *repository = git_outside(project);

	strings_add_all(paths, WORDS(project, repository));
	session_grants_waiting(paths);
}

static enum answer
ask(struct review *review, const char *path)
{
	for (;;) {
		const int letter = ask_letter(
		    "Accept %s? [y]es, [n]o, [s]kip, [a]ccept all, [q]uit",
		    path);

		if (letter == 'a' || letter == 'q' || letter == EOF)
			return review->answer = letter == 'a' ? ACCEPT : LEAVE;
		if (letter == 'y' || letter == 'n')
			return letter == 'y' ? ACCEPT : REJECT;
		if (letter == 's')
			return LEAVE;
	}
}

static void
show(const struct proposal *proposal, const struct strings *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		puts(lines->items[i]);
	if (proposal->obstacle != NULL)
		print("%s: %s", proposal->held->path, proposal->obstacle);
}

static void
tell(struct review *review, const char *path, const struct strings *lines,
    const char *result, const char *saved_as)
{
	AUTO_FREE char *diff = strings_join(lines, "\n");

	if (review->results != NULL)
		json_push(review->results,
		    json_pack("{sossssso*}", "path", json_display(path), "diff",
			diff, "state", result, "saved",
			saved_as != NULL ? json_display(saved_as) : NULL));
	else if (saved_as != NULL)
		say("%s %s; what it held is in %s", result, path, saved_as);
	else if (!equal(result, "held"))
		say("%s %s", result, path);
}

static void
review_one(struct review *review, const struct held *held)
{
	AUTO_PROPOSAL struct proposal proposal = proposal_read(held);
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_FREE char *saved_as = NULL;

	if (proposal.obstacle == NULL)
		diff_lines(
		    held->path, &proposal.before, &proposal.after, &lines);
	proposal_leads(&proposal, &lines);
	if (review->results == NULL)
		show(&proposal, &lines);

	const enum answer answer =
	    review->answer == ASK ? ask(review, held->path) : review->answer;
	const char *failure = answer == ACCEPT ? proposal_accept(&proposal)
	    : answer == REJECT ? proposal_reject(&proposal, &saved_as)
			       : NULL;

	if (failure != NULL) {
		warning("%s stays held: %s", held->path, failure);
		review->failed++;
	}
	if (failure != NULL || answer == LEAVE) {
		review->left++;
		tell(review, held->path, &lines, "held", NULL);
	} else
		tell(review, held->path, &lines,
		    answer == ACCEPT ? "accepted" : "rejected", saved_as);
}

static struct review
read_options(int argc, char **argv)
{
	struct review review = { ASK, NULL, 0, 0 };

	for (int letter;
	     (letter = next_option(argc, argv, options, help)) != -1;) {
		const enum answer given = letter == 'a' ? ACCEPT : REJECT;

		if (letter == 'j' && review.results == NULL)
			review.results = json_array();
		if (letter == 'j')
			continue;
		if (review.answer != ASK && review.answer != given)
			usage_error("--accept and --reject do not go together");
		review.answer = given;
	}
	if (review.answer == ASK && (review.results != NULL || !can_ask()))
		review.answer = LEAVE;
	return review;
}

int
main(int argc, char **argv)
{
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_STRINGS struct strings paths = { 0 };

	say_as("claude-safe-review", 1);

	struct review review = read_options(argc, argv);
	const bool asking = review.answer == ASK;

	become_you();
	if (!record_load(&record))
		die("%s", record.damage);
	for (int i = optind; i < argc; i++)
		add_argument(&paths, argv[i]);
	if (paths.count == 0)
		add_this_project(&paths);

	AUTO_HELD_LIST struct held_list list = held_list(strings_words(&paths));

	for (size_t i = 0; i < list.count; i++)
		if (asking && review.answer == LEAVE)
			review.left++;
		else
			review_one(&review, &list.items[i]);
	if (review.results != NULL)
		json_print(review.results);
	else if (list.count == 0)
		say("nothing is held");
	else if (review.left > 0)
		say("%zu still held%s", review.left,
		    asking
			? ""
			: "; answer on a terminal, or with --accept or --reject");
	json_decref(review.results);
	if (list.count > review.left && find_runner() != NULL)
		session_grants_end(false);
	return finish(review.failed > 0);
}
