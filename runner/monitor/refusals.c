#include "runner/monitor/refusals.h"
#include "base/log.h"
#include "base/say.h"
#include "network/target.h"

/* One session must not push all other entries out of the log. */
#define KEPT_MAX 500
#define LISTED_MAX 4

void
refusal_note(struct refusals *refusals, const struct message *message,
    const char *project)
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

	if (strings_has(&refusals->subjects, subject))
		return;
	refusals->overflowed = refusals->subjects.count == KEPT_MAX;
	if (refusals->overflowed)
		return;
	strings_add(&refusals->subjects, subject);
	strings_add(&refusals->remedies, remedy);
	log_record("network", project, subject, remedy);
}

void
refusals_list(const struct refusals *refusals)
{
	const size_t count = refusals->subjects.count;
	AUTO_FREE char *hosts = strings_sample(&refusals->subjects, LISTED_MAX);

	if (count == 1)
		say("refused %s; to allow it: %s", hosts,
		    refusals->remedies.items[0]);
	else if (count > 1)
		say("refused %s%zu hosts (%s); claude-safe-log has the option that allows each",
		    refusals->overflowed ? "over " : "", count, hosts);
}
