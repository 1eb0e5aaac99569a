#include <unistd.h>

#include "access/grants/session_grants.h"
#include "access/reconcile/report.h"
#include "base/run.h"
#include "base/say.h"
#include "runner/launcher/review.h"

void
offer_review(const struct strings *trees)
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
