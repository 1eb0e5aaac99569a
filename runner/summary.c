#include <string.h>

#include "access/report.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/summary.h"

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
summary_observe(const struct sighting *seen, void *context)
{
	struct summary *summary = context;
	const struct node *node = seen->node;
	const char *inside = summary->project != NULL
	    ? path_within(node->path, summary->project)
	    : NULL;

	if (inside == NULL || !S_ISREG(node->st.st_mode) ||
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
summary_set_aside(struct guards *guards, const char *project)
{
	report_set_aside(guards, project != NULL ? project : "");
	strings_free(&guards->set_aside);
}
