#include <string.h>
#include <unistd.h>

#include "access/grants/session_grants.h"
#include "access/reconcile/report.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "runner/monitor/summary.h"

#define EXAMPLES_MAX 4

static size_t
depth_of(const char *path)
{
	size_t depth = 0;

	for (; (path = strchr(path, '/')) != NULL; path++)
		depth++;
	return depth;
}

/* The files nearest the top say more than those of a build or a package. */
static void
keep_example(struct strings *examples, const char *path)
{
	size_t deepest = 0;

	if (examples->count < EXAMPLES_MAX) {
		strings_add(examples, path);
		return;
	}
	for (size_t i = 1; i < examples->count; i++)
		if (depth_of(examples->items[i]) >
		    depth_of(examples->items[deepest]))
			deepest = i;
	if (depth_of(path) < depth_of(examples->items[deepest]))
		strings_put(examples, deepest, xstrdup(path));
}

void
summary_observe(const struct result *seen, void *context)
{
	struct summary *summary = context;
	const struct node *node = seen->node;
	const char *inside = summary->project != NULL
	    ? path_within(node->path, summary->project)
	    : NULL;

	if (inside == NULL || seen->guard == GUARD_REPLACED ||
	    !S_ISREG(node->st.st_mode) ||
	    !is_later(node->st.st_mtim, summary->since) ||
	    strstr(node->path, "/.git/") != NULL)
		return;
	summary->changed++;
	keep_example(&summary->examples, inside);
}

void
summary_print(struct summary *summary)
{
	strings_sort(&summary->examples);

	AUTO_FREE char *names = strings_join(&summary->examples, ", ");

	if (summary->changed > 0)
		say("%zu file%s changed: %s%s", summary->changed,
		    plural(summary->changed), names,
		    summary->changed > summary->examples.count ? ", ..." : "");
	strings_free(&summary->examples);
}

void
summary_offer_review(const struct strings *trees)
{
	static const char program[] = BINDIR "/claude-safe-review";
	AUTO_STRINGS struct strings argv = { 0 };

	strings_add_all(&argv, WORDS(program, "--"));
	strings_add_all(&argv, strings_words(trees));
	session_grants_waiting(&argv);
	if (report_held(strings_words(&argv) + 2) == 0 || !can_ask() ||
	    !isatty(STDOUT_FILENO) ||
	    ask_key("Press r to review now, or any other key to leave it.") !=
		'r')
		return;
	run(strings_words(&argv), NULL);
}
