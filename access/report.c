#include "access/report.h"
#include "base/log.h"
#include "base/say.h"
#include "base/user.h"

static char *
examples(const struct sweep *sweep, enum tally tally)
{
	const struct strings *list = &sweep->examples[tally];
	AUTO_FREE char *text = strings_join(list, ", ");

	return format(
	    "%s%s", text, sweep->tallies[tally] > list->count ? ", ..." : "");
}

void
report_skipped(const struct sweep *sweep)
{
	static const char *const why[TALLIES] = {
		[HARD_LINKED] = "with a hard link outside",
		[SPECIAL] = "of a special kind",
		[FOREIGN] = "of another user's",
		[UNSUITED] = "that cannot take an ACL",
	};

	for (unsigned i = 0; i < TALLIES; i++) {
		const size_t count = sweep->tallies[i];
		AUTO_FREE char *list = examples(sweep, i);

		if (why[i] != NULL && count > 0)
			say("skipped %zu file%s %s: %s", count, plural(count),
			    why[i], list);
	}
}

void
report_set_aside(const struct guards *guards, const char *project)
{
	const struct strings *pairs = &guards->set_aside;

	for (size_t i = 0; i < pairs->count; i += 2) {
		AUTO_FREE char *advice = format(
		    "read %s before you move it back", pairs->items[i + 1]);

		warning(
		    "the session made %s, which your tools would run; it is set aside as %s. "
		    "Read it before you move it back",
		    pairs->items[i], pairs->items[i + 1]);
		log_record("set-aside", project, pairs->items[i], advice);
	}
}

bool
report_runners(const struct sweep *sweep)
{
	const size_t count = sweep->tallies[RUNNERS];
	AUTO_FREE char *list = examples(sweep, RUNNERS);

	if (count > 0)
		say("%zu file%s of %s's will be handed back next time: %s",
		    count, plural(count), runner()->name, list);
	return count == 0;
}

bool
report_failures(const struct sweep *sweep)
{
	const size_t count = sweep->tallies[FAILED];
	AUTO_FREE char *list = examples(sweep, FAILED);

	if (count > 0)
		warning("could not set the ACL of %zu file%s: %s", count,
		    plural(count), list);
	return count == 0;
}
