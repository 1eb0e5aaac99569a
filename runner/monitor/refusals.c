#include "runner/monitor/refusals.h"
#include "base/escape.h"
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
	strings_add(&refusals->rules, rule);
	log_record("network", project, subject, remedy);
}

void
refusals_lift(struct refusals *refusals, const struct strings *rules)
{
	for (size_t i = 0; i < refusals->rules.count; i++)
		if (strings_has(rules, refusals->rules.items[i]))
			strings_put(&refusals->rules, i, xstrdup(""));
}

void
refusals_standing(const struct refusals *refusals, struct strings *pairs)
{
	for (size_t i = 0; i < refusals->rules.count; i++)
		if (*refusals->rules.items[i] != '\0')
			strings_add_all(pairs,
			    WORDS(refusals->subjects.items[i],
				refusals->rules.items[i]));
}

void
refusals_list(const struct refusals *refusals)
{
	AUTO_STRINGS struct strings pairs = { 0 }, subjects = { 0 };

	refusals_standing(refusals, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2)
		strings_add(&subjects, pairs.items[i]);

	AUTO_FREE char *hosts = strings_sample(&subjects, LISTED_MAX);
	AUTO_FREE char *rule =
	    shell_quote(pairs.count > 0 ? pairs.items[1] : "");

	if (subjects.count == 1)
		say("refused %s; to allow it: claude-safe-allow --save %s",
		    hosts, rule);
	else if (subjects.count > 1)
		say("refused %s%zu hosts (%s); to choose which to allow: claude-safe-allow",
		    refusals->overflowed ? "over " : "", subjects.count, hosts);
}
