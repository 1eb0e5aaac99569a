#include "runner/monitor/refusals.h"
#include "base/log.h"
#include "base/say.h"
#include "network/target.h"

/* So that one session cannot push all else out of the log. */
#define KEPT_MAX 500
#define LISTED_MAX 10

static struct strings subjects, remedies;
static bool overflowed;

void
refusal_note(const struct message *message, const char *project)
{
	char *const *words = message->words.items;
	const bool local = message->words.count == 2;
	struct target asked, missing;

	if (message->words.count == 0 || !target_parse(words[0], 0, &asked) ||
	    !target_parse(words[local], asked.port, &missing))
		return;

	AUTO_FREE char *subject = local
	    ? format("%s:%u at the local address %s", asked.host, asked.port,
		  missing.host)
	    : target_text(&asked);
	AUTO_FREE char *rule = target_rule(&missing);
	AUTO_FREE char *remedy = format("--network-allow %s", rule);

	if (strings_has(&subjects, subject))
		return;
	overflowed = subjects.count == KEPT_MAX;
	if (overflowed)
		return;
	strings_add(&subjects, subject);
	strings_add(&remedies, remedy);
	log_record("network", project, subject, remedy);
}

void
refusals_list(void)
{
	for (size_t i = 0; i < subjects.count && i < LISTED_MAX; i++)
		say("refused %s; to allow it: %s", subjects.items[i],
		    remedies.items[i]);
	if (subjects.count > LISTED_MAX)
		say("refused %s%zu more; see claude-safe-log",
		    overflowed ? "over " : "", subjects.count - LISTED_MAX);
}
